import { execFile, spawn, type SpawnOptions } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import type { Home } from '../../src-main/base/home.ts';
import { end } from '../support/desktop-session.ts';
import { until } from '../support/until.ts';

/** A first start may have Electron to fetch. */
const START = { timeout: 300_000, interval: 100 };

export type Place = Pick<SpawnOptions, 'cwd' | 'env' | 'uid' | 'gid'>;
export type Running = Awaited<ReturnType<typeof startFlotilla>>;

export async function output([program = '', ...args]: string[], place: Place = {}) {
  return (await promisify(execFile)(program, args, { ...place, encoding: 'utf8' })).stdout.trim();
}

/** Runs a command that starts a fleet in `home`, and resolves once that listens. */
export async function startFlotilla(
  [program = '', ...args]: string[],
  { home, ...place }: Place & { home: Home },
) {
  await using owned = new AsyncDisposableStack();
  const child = owned.adopt(spawn(program, [...args, '--port', '0'], place), end);
  let printed = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => (printed += text));
  }
  const admin = await until(() => {
    if (child.exitCode !== null || child.signalCode) throw new Error(`It ended:\n${printed}`);
    return readFile(home.adminFile, 'utf8').catch(() => undefined);
  }, START);
  const { url, key } = JSON.parse(admin) as { url: string; key: string };

  const kept = owned.move();
  return {
    child,
    url,
    printed: () => printed,
    /** A POST if there is a body, else a GET. */
    async api<Answer>(path: string, body?: object) {
      const response = await fetch(`${url}/api${path}`, {
        method: body ? 'POST' : 'GET',
        headers: { authorization: `Bearer ${key}` },
        body: JSON.stringify(body),
      });
      const text = await response.text();
      if (!response.ok) throw new Error(`${path}: ${text}`);
      return JSON.parse(text || 'null') as Answer;
    },
    [Symbol.asyncDispose]: () => kept.disposeAsync(),
  };
}
