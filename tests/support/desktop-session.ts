import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { promisify } from 'node:util';
import { startKeychain } from './keychain.ts';
import { ownPrograms } from './programs.ts';
import { until } from './until.ts';

export const PATIENCE = { timeout: 30_000, interval: 50 };

const DESKTOP_TOOLS = ['xdotool', 'trayer', 'secret-tool'];
/** In a network namespace display 0 looks free, and a socket file would replace the real one's. */
const ABSTRACT_SOCKET_ONLY = ['-nolisten', 'tcp', '-nolisten', 'unix'];

export type DesktopSession = Awaited<ReturnType<typeof startDesktopSession>>;

/** A Linux desktop of the test's own: a display, a tray panel, a keychain and a mouse. */
export async function startDesktopSession() {
  await using owned = new AsyncDisposableStack();
  const user = owned.use(await mkdtempDisposable(join(tmpdir(), 'flotilla-user-')));
  const keychain = owned.use(await startKeychain());

  const xvfb = owned.adopt(
    spawn(
      'Xvfb',
      ['-displayfd', '3', '-screen', '0', '1600x1000x24', '-noreset', ...ABSTRACT_SOCKET_ONLY],
      {
        stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
      },
    ),
    end,
  );
  const [number] = (await once(xvfb.stdio[3] as Readable, 'data')) as [Buffer];
  const env = {
    ...keychain.env,
    HOME: user.path,
    XDG_RUNTIME_DIR: user.path,
    ...ownPrograms(join(user.path, 'bin'), DESKTOP_TOOLS),
    DISPLAY: `:${number.toString().trim()}`,
    LANG: 'C.UTF-8',
    NO_AT_BRIDGE: '1',
  };

  const xdotool = async (...args: string[]) =>
    (await promisify(execFile)('xdotool', args, { env })).stdout.trim();
  /** The ids of the visible windows that match, as in `windows('--name', 'Quit')`. */
  const windows = (...criteria: string[]) =>
    xdotool('search', '--onlyvisible', ...criteria).then(
      (ids) => ids.split('\n'),
      (): string[] => [],
    );
  const findWindow = (...criteria: string[]) =>
    until(async () => (await windows(...criteria)).at(-1), PATIENCE);

  const panel = ['--edge', 'top', '--align', 'left', '--widthtype', 'request'];
  owned.adopt(spawn('trayer', panel, { env, stdio: 'ignore' }), end);
  await findWindow('--class', 'trayer');

  const kept = owned.move();
  return {
    env,
    xdotool,
    windows,
    findWindow,
    /** Types into a native dialog. With no window manager, it has to be given the focus. */
    async answerDialog(title: string, ...keys: string[]) {
      const dialog = await findWindow('--name', title);
      await xdotool('windowfocus', '--sync', dialog, 'key', ...keys);
      await until(async () => (await windows('--name', title)).length === 0, PATIENCE);
    },
    [Symbol.asyncDispose]: () => kept.disposeAsync(),
  };
}

/** Asks a process to stop, if it has not, and waits until it has. */
export async function end(child: ChildProcess) {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.kill();
  using _lastResort = setTimeout(() => child.kill('SIGKILL'), PATIENCE.timeout);
  await once(child, 'exit');
}
