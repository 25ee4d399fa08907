import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { request, type IncomingMessage } from 'node:http';
import { homedir, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { vi } from 'vitest';
import { packageRoot } from '../../src-main/base/programs.ts';
import { openRuntime } from '../acp/harness.ts';

const ADMIN_KEY = 'real-agent-admin-key-0123456789abcdef';
const CACHE = join(packageRoot, 'node_modules/.cache/flotilla');
const SYSTEM_PATH = '/usr/bin:/bin:/usr/sbin:/sbin';
const LOOPBACK_ONLY = ['sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];

/** The words that put a command in a network namespace, or none where none can be made. */
function isolation() {
  const works = (words: string[]) =>
    spawnSync(words[0]!, [...words.slice(1), 'true'], { env: { PATH: SYSTEM_PATH } }).status === 0;
  const ways = [['--net'], ['--net', '--map-root-user']];
  return ways.map((flags) => ['unshare', ...flags, ...LOOPBACK_ONLY]).find(works) ?? [];
}

/** Uses the product's installer, once for each checkout. Of the real HOME it sees only npm's files. */
async function install(preset: string, home: string) {
  const { npm_config_userconfig: config, npm_config_cache: cache } = process.env;
  vi.stubEnv('npm_config_userconfig', config ?? join(homedir(), '.npmrc'));
  vi.stubEnv('npm_config_cache', cache ?? join(homedir(), '.npm'));
  vi.stubEnv('HOME', home);
  await using runtime = openRuntime(CACHE).runtime;
  await runtime.install(preset).finally(() => vi.unstubAllEnvs());
}

/**
 * Starts a whole fleet with a preset's real adapter, a new HOME and an empty environment.
 * `files` are written under that HOME, where `flotilla/` is FLOTILLA_HOME. `${MODEL_URL}` in an
 * agent's file is the scripted model.
 */
export async function startRealFleet(preset: string, files: Record<string, object>) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'flotilla-real-')));
  await install(preset, home);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), JSON.stringify(content));
  }
  symlinkSync(join(CACHE, 'adapters'), join(home, 'flotilla/adapters'));

  const socketPath = join(home, 'api.sock');
  const hostScript = join(import.meta.dirname, 'real-agent-host.ts');
  const [program, ...args] = [...isolation(), process.execPath, hostScript, socketPath];
  const host = spawn(program, args, {
    stdio: ['pipe', 'pipe', 'inherit'],
    env: {
      PATH: SYSTEM_PATH,
      SHELL: '/bin/bash',
      HOME: home,
      TMPDIR: home,
      DBUS_SESSION_BUS_ADDRESS: `unix:path=${home}/no-bus`,
      FLOTILLA_HOME: join(home, 'flotilla'),
      FLOTILLA_ADMIN_KEY: ADMIN_KEY,
    },
  });
  const exited = once(host, 'exit');
  const [port] = (await Promise.race([once(host.stdout, 'data'), exited])) as unknown[];
  if (host.exitCode !== null) throw new Error('flotilla serve did not start');
  const headers = {
    host: `127.0.0.1:${Number(String(port))}`,
    authorization: `Bearer ${ADMIN_KEY}`,
    'content-type': 'application/json',
  };

  return {
    home,
    async api<Result>(method: string, path: string, body?: object) {
      const sent = request({ socketPath, method, path: `/api${path}`, headers });
      sent.end(body && JSON.stringify(body));
      const [response] = (await once(sent, 'response')) as [IncomingMessage];
      const result = await json(response);
      if (response.statusCode! >= 400) throw new Error(`${path}: ${JSON.stringify(result)}`);
      return result as Result;
    },
    async stop() {
      host.stdin.end();
      await exited;
      rmSync(home, { recursive: true, force: true });
    },
  };
}
