import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { copyFile, mkdir, readFile, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { packageRoot } from '../../src-main/base/programs.ts';
import { BIN, refusal, start } from '../cli/cli.ts';
import { isAlive } from '../support/processes.ts';
import { joined } from './joined.ts';

const run = promisify(execFile);
const SHOUTER = { name: 'shouter' };

/** A fleet, and a shell in which a new key's line has been pasted. */
async function terminal() {
  const fleet = await joined();
  const open = async (name: string, type: 'worker' | 'primary', ...command: string[]) => {
    const { env = '', key } = await fleet.operator.keys.create({ name, type });
    const script = `${env}; export COPY="$FLOTILLA_KEY" OWN=kept; exec "$@"`;
    const child = spawn('sh', ['-c', script, 'sh', ...command], { cwd: fleet.cwd });
    onTestFinished(() => void child.kill());
    let output = '';
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (text) => (output += String(text)));
    return {
      child,
      key,
      ended: once(child, 'close').then(([code]) => [code as number, output]),
      output: () => output,
    };
  };
  return {
    ...fleet,
    open,
    worker: async (name: string, ...command: string[]) => {
      const started = await open(name, 'worker', ...command);
      const roster = async () =>
        (await fleet.boss.list()).map((row) => row.name).join() + started.output();
      await expect.poll(roster, { interval: 20 }).toContain(`,${name}`);
      return started;
    },
    ask: async (prompt: string, target = SHOUTER) =>
      (await fleet.boss.delegate(target, prompt)).outcome,
  };
}

async function documented(language: string) {
  const page = await readFile(join(packageRoot, 'docs/joining.md'), 'utf8');
  return [...page.matchAll(/^```(\w+)\n(.*?)^```/gms)].flatMap(([, tag, code]) =>
    tag === language ? [code!] : [],
  );
}

test('the documented JavaScript runs on the built library', async () => {
  const { cwd, worker, open } = await terminal();
  const installed = join(cwd, 'node_modules/flotilla');
  await mkdir(installed, { recursive: true });
  await copyFile(join(packageRoot, 'package.json'), join(installed, 'package.json'));
  await symlink(join(packageRoot, 'node_modules/ws'), join(cwd, 'node_modules/ws'));
  const tsc = join(packageRoot, 'node_modules/typescript/bin/tsc');
  const build = ['--project', 'src-client', '--noCheck', '--outDir', join(installed, 'out/client')];
  await run(process.execPath, [tsc, ...build], { cwd: packageRoot });
  expect(existsSync(join(installed, 'out/client/index.d.ts'))).toBe(true);

  const [serves, asks] = await documented('js');
  await writeFile(join(cwd, 'worker.mjs'), serves!);
  await writeFile(join(cwd, 'primary.mjs'), asks!);
  await worker('shouter', process.execPath, 'worker.mjs');
  const primary = await open('asker', 'primary', process.execPath, 'primary.mjs');
  expect(await primary.ended).toEqual([0, 'AHOY\n']);
});

test('the documented Python runs', async () => {
  const { worker, ask } = await terminal();
  const [code] = await documented('python');
  await worker('shouter', '/usr/bin/python3', '-c', code!);
  expect(await ask('señal')).toEqual({ status: 'completed', result: 'SEÑAL' });
});

test('flotilla worker runs a program for each task', async () => {
  const { worker, ask, boss, cwd, operator } = await terminal();
  const { child, key, ended } = await worker(
    'shouter',
    process.execPath,
    BIN,
    'worker',
    '--label',
    'a=b=c',
    '--',
    'sh',
  );
  expect((await boss.list()).at(-1)).toMatchObject({ labels: { a: 'b=c' } });

  expect(await ask('echo "añ $OWN [$FLOTILLA_KEY$COPY]"')).toEqual({
    status: 'completed',
    result: 'añ kept []\n',
  });
  expect(await ask(`echo half; echo "no ${key}" >&2; exit 3`)).toEqual({
    status: 'failed',
    error: 'sh exited with code 3.\nno [secret]',
  });
  expect((await ask('yes')).error).toBe('sh printed over 16777216 bytes.');

  const stubborn = async (file: string) => {
    const script = `setsid sh -c 'trap "" TERM; echo $$ > ${file}; exec sleep 600' & wait`;
    const work = await boss.delegate(SHOUTER, script);
    const pid = () => readFile(join(cwd, file), 'utf8').then(Number, () => 0);
    await expect.poll(pid, { interval: 10 }).toBeGreaterThan(0);
    return { work, pid: await pid() };
  };
  const first = await stubborn('first');
  await first.work.cancel();
  const second = await stubborn('second');
  expect(isAlive(first.pid)).toBe(false);
  expect((await operator.sessions.list()).items[0]).toMatchObject({ state: 'running', calls: 1 });

  child.kill('SIGTERM');
  expect((await ended)[0]).toBe(0);
  expect(isAlive(second.pid)).toBe(false);
  expect(await second.work.outcome).toMatchObject({ status: 'target_disconnected' });
});

test('flotilla worker says what is wrong before it takes work', async () => {
  const { as } = await joined();
  const env = { FLOTILLA_URL: as('w1').url, FLOTILLA_NAME: 'w1', FLOTILLA_KEY: 'not-a-key' };
  const [unknown, missing] = await Promise.all(
    ['cat', 'no-such-program'].map((name) => start(['worker', '--', name], { env }).ended),
  );
  expect(unknown).toEqual(refusal('does not know this key'));
  expect(missing).toEqual(refusal('"no-such-program" is not on your PATH'));
});
