import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';

const relayModule = JSON.stringify(new URL('../../src-main/cli/relay.ts', import.meta.url));
const evaluate = (code: string) => ['--input-type=module', '--eval', code];

/** Prints each signal that it gets, and exits with 7 on SIGHUP. */
const PROGRAM = `
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => console.log(signal));
  process.on('SIGHUP', () => process.exit(7));
  setInterval(() => {}, 1000);
  console.log(process.pid);`;

/** Starts a relay in a process group of its own, as a shell starts a job. */
async function startRelay(options = {}) {
  const args = JSON.stringify([process.execPath, evaluate(PROGRAM), options]);
  const code = `process.exitCode = await (await import(${relayModule})).relay(...${args});`;
  const relay = spawn(process.execPath, evaluate(code), { detached: true });
  onTestFinished(() => void relay.kill('SIGKILL'));
  const lines: string[] = [];
  const output = createInterface(relay.stdout).on('line', (line) => lines.push(line));
  await once(output, 'line');
  // The output closes only when the program has gone as well.
  const closed = once(relay, 'close').then(([code]) => code as number | null);
  return { relay, programPid: Number(lines.shift()), heard: lines, closed };
}

test('one Ctrl-C to the whole group counts once, and the exit code comes back', async () => {
  const { relay, heard, closed } = await startRelay();
  process.kill(-relay.pid!, 'SIGINT');
  await expect.poll(() => heard).toContain('SIGINT');
  relay.kill('SIGTERM');
  await expect.poll(() => heard).toContain('SIGTERM');
  relay.kill('SIGHUP');
  expect(await closed).toBe(7);
  expect(heard).toEqual(['SIGINT', 'SIGTERM']);
});

test("npm's echo of a signal is not passed on", async () => {
  const { relay, programPid, heard, closed } = await startRelay({ echoMs: 60_000 });
  relay.kill('SIGINT');
  await expect.poll(() => heard).toContain('SIGINT');
  relay.kill('SIGHUP');
  process.kill(programPid, 'SIGTERM');
  await expect.poll(() => heard).toContain('SIGTERM');
  process.kill(programPid, 'SIGKILL');
  expect(await closed).toBe(128 + 9);
});
