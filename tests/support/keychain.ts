import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chown, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

const execute = promisify(execFile);

export interface TestKeychain extends AsyncDisposable {
  /** Add this to the environment of a process that should use the keychain. */
  readonly env: { DBUS_SESSION_BUS_ADDRESS: string };
  /** What `secret-tool` finds under an account, in any service. */
  lookup(account: string): Promise<string | undefined>;
  /** Locks the keyring. Nothing on this bus can prompt, so it stays locked. */
  lock(): Promise<void>;
  /** Signals the keyring daemon: SIGSTOP makes it hang, as it does behind a prompt. */
  signal(signal: 'SIGSTOP' | 'SIGCONT'): void;
}

/** Starts a real, unlocked gnome-keyring on a session bus of its own. Linux only. */
export async function startKeychain(owner?: { uid: number; gid: number }): Promise<TestKeychain> {
  await using stack = new AsyncDisposableStack();
  const folder = await mkdtemp(join(tmpdir(), 'flotilla-keyring-'));
  stack.defer(() => rm(folder, { recursive: true, force: true }));
  if (owner) await chown(folder, owner.uid, owner.gid);
  const address = `unix:path=${join(folder, 'bus')}`;
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    XDG_RUNTIME_DIR: folder,
    DBUS_SESSION_BUS_ADDRESS: address,
  };

  const start = async (program: string, ...args: string[]) => {
    const child = spawn(program, args, { ...owner, env, stdio: ['pipe', 'pipe', 'ignore'] });
    await once(child, 'spawn');
    const exited = once(child, 'exit');
    stack.defer(async () => {
      child.kill('SIGKILL');
      await exited;
    });
    return child;
  };
  const callService = (method: string, ...args: string[]) =>
    execute(
      'dbus-send',
      [
        ...['--print-reply', '--dest=org.freedesktop.secrets', '/org/freedesktop/secrets'],
        ...[`org.freedesktop.Secret.Service.${method}`, ...args],
      ],
      { ...owner, env },
    );

  // No service folders, so the bus starts nothing by itself that could outlive the test.
  const config = join(folder, 'bus.conf');
  await writeFile(
    config,
    `<busconfig><type>session</type><listen>${address}</listen><policy context="default">
      <allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
    </policy></busconfig>`,
  );
  const bus = await start('dbus-daemon', `--config-file=${config}`, '--nofork', '--print-address');
  await once(bus.stdout, 'data');

  const keyring = await start(
    'gnome-keyring-daemon',
    ...['--foreground', '--unlock', '--components=secrets'],
  );
  keyring.stdin.end('password');
  const hasKeyring = () =>
    callService('ReadAlias', 'string:default').then(
      ({ stdout }) => stdout.includes('/collection/'),
      () => false,
    );
  while (!(await hasKeyring())) {
    if (keyring.exitCode !== null) throw new Error('gnome-keyring-daemon exited at start');
    await sleep(20);
  }

  const owned = stack.move();
  return {
    env: { DBUS_SESSION_BUS_ADDRESS: address },
    lookup: (account) =>
      execute('secret-tool', ['lookup', 'account', account], { ...owner, env }).then(
        ({ stdout }) => stdout,
        () => undefined,
      ),
    lock: async () => {
      await callService('Lock', 'array:objpath:/org/freedesktop/secrets/collection/login');
    },
    signal: (signal) => void keyring.kill(signal),
    [Symbol.asyncDispose]: () => owned.disposeAsync(),
  };
}
