import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { shellQuoted } from '../../src-main/base/shell-quote.ts';
import { homeAt } from '../../src-main/base/home.ts';
import { packageRoot } from '../../src-main/base/programs.ts';
import { writeAgent } from '../support/fleet.ts';
import { until } from '../support/until.ts';

export const BIN = join(process.env.FLOTILLA_TEST_APP ?? packageRoot, 'bin/flotilla.js');

interface Options {
  input?: string | Buffer;
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  /** Gives it a terminal, all of whose output then counts as `stdout`. */
  terminal?: boolean;
}

function launch(args: string[], { input = '', cwd, env, terminal }: Options) {
  const words = [process.execPath, BIN, ...args];
  const quoted = words.map(shellQuoted).join(' ');
  const [program = '', ...rest] = terminal ? ['script', '-qec', quoted, '/dev/null'] : words;
  const child = spawn(program, rest, { cwd, env: { ...process.env, ...env } });
  child.stdin.on('error', () => undefined).end(input);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text: string) => (output[name] += text));
  }
  return {
    child,
    output,
    ended: once(child, 'close').then(([code]) => ({ code: code as number, ...output })),
    /** Waits for it to print a match, and gives the first group. */
    says: async (pattern: RegExp) => {
      const find = () => Promise.resolve(pattern.exec(output.stdout + output.stderr) ?? undefined);
      const match = await until(find, { timeout: 40_000, interval: 10 }).catch(() => {
        throw new Error(`No ${pattern} in: ${output.stdout}${output.stderr}`);
      });
      return match[1] ?? '';
    },
  };
}

/** Starts the built command. It is ended with the test. */
export function start(args: string[], options: Options = {}) {
  const started = launch(args, options);
  onTestFinished(() => void started.child.kill('SIGKILL'));
  return started;
}

export const refusal = (text: string) => ({
  code: 1,
  stdout: '',
  stderr: expect.stringContaining(text),
});

/** A real `flotilla serve` with scripted agents, and the commands of its home. */
export async function serve(agents: Record<string, object>) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'flotilla-cli-')));
  const [home, cwd] = [homeAt(join(root, 'home')), join(root, 'work')];
  mkdirSync(cwd);
  for (const [name, entry] of Object.entries(agents)) {
    await writeAgent(home.workspace, name, { cwd, ...entry });
  }
  const env = { FLOTILLA_HOME: home.root };
  const server = launch(['serve', '--port', '0', '--json'], { env });
  const url = await server.says(/"url":"(.+?)"/);
  const begin = (args: string[], options?: Options) => start(args, { env, cwd, ...options });
  const ok = async (...args: string[]) => {
    const ended = await begin(args).ended;
    expect(ended.code, ended.stderr).toBe(0);
    return ended.stdout;
  };
  return {
    ...{ root, home, cwd, url, env, ok },
    start: begin,
    run: (args: string[], options?: Options) => begin(args, options).ended,
    json: async <Data>(...args: string[]) => JSON.parse(await ok(...args, '--json')) as Data,
    stop: async () => {
      server.child.kill();
      await server.ended;
      rmSync(root, { recursive: true, force: true });
    },
  };
}

export type Served = Awaited<ReturnType<typeof serve>>;
