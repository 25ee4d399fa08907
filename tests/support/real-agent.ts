import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { request, type IncomingMessage } from 'node:http';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { vi } from 'vitest';
import { lockHome } from '../../src-main/base/home-lock.ts';
import { homeAt } from '../../src-main/base/home.ts';
import { packageRoot } from '../../src-main/base/programs.ts';
import type { PresetName } from '../../src-main/runtimes/acp/presets/index.ts';
import { openRuntime } from '../acp/harness.ts';
import type { RealAgents } from './real-agent-vendors.ts';

export const INSTALL_TIMEOUT_MS = 600_000;
const ADMIN_KEY = 'real-agent-admin-key-0123456789abcdef';
const CACHE = join(packageRoot, 'node_modules/.cache/flotilla');
const SYSTEM_PATH = '/usr/bin:/bin:/usr/sbin:/sbin';
const LOOPBACK_ONLY = ['sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];

/** The words that put a command in a network namespace, or none where none can be made. */
export function isolation() {
  const works = (words: string[]) =>
    spawnSync(words[0]!, [...words.slice(1), 'true'], { env: { PATH: SYSTEM_PATH } }).status === 0;
  const ways = [['--net'], ['--net', '--map-root-user']];
  return ways.map((flags) => ['unshare', ...flags, ...LOOPBACK_ONLY]).find(works) ?? [];
}

/**
 * Uses the product's installer, once for each checkout, and gives the folder for FLOTILLA_HOME's
 * `adapters` to link to. Of the real HOME it sees only npm's files.
 */
export async function installAdapters(presets: readonly PresetName[]) {
  const cache = homeAt(CACHE);
  using _alone = await vi.waitFor(() => lockHome(cache), { timeout: INSTALL_TIMEOUT_MS });
  const { npm_config_userconfig: config, npm_config_cache: npmCache } = process.env;
  vi.stubEnv('npm_config_userconfig', config ?? join(homedir(), '.npmrc'));
  vi.stubEnv('npm_config_cache', npmCache ?? join(homedir(), '.npm'));
  vi.stubEnv('HOME', CACHE);
  await using opened = openRuntime(CACHE);
  const { runtime } = opened;
  await Promise.all(presets.map((name) => runtime.install(name))).finally(() => vi.unstubAllEnvs());
  return cache.adapters;
}

export type RealFleet = Awaited<ReturnType<typeof startRealFleet>>;

/** Starts a whole fleet with real adapters, the scripted model, a new HOME and an empty environment. */
export async function startRealFleet(agents: RealAgents) {
  const adapters = await installAdapters(Object.values(agents).map(({ preset }) => preset));
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'flotilla-real-')));
  mkdirSync(join(home, 'flotilla'));
  symlinkSync(adapters, join(home, 'flotilla/adapters'));

  const socketPath = join(home, 'api.sock');
  const hostScript = join(import.meta.dirname, 'real-agent-host.ts');
  const [program, ...args] = [
    ...isolation(),
    process.execPath,
    hostScript,
    socketPath,
    JSON.stringify(agents),
  ];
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
