import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pino } from 'pino';
import { onTestFinished } from 'vitest';
import { Bus } from '../../src-main/base/bus.ts';
import { systemClock } from '../../src-main/base/clock.ts';
import { Mask } from '../../src-main/base/mask.ts';

/** What every store is given. */
export function baseParts() {
  const bus = new Bus((error) => {
    throw error;
  });
  return { bus, clock: systemClock, mask: new Mask(), log: pino({ enabled: false }) };
}

/** Every byte of every file in the folder. */
export function bytesIn(folder: string): string {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'))
    .join('\n');
}

/** Runs a script in a process of its own, which is killed when the test ends. */
export function startScript(script: URL, args: string[], env: NodeJS.ProcessEnv = {}) {
  const child = spawn(process.execPath, [script.pathname, ...args], {
    env: { ...process.env, ...env },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const kill = async () => {
    child.kill('SIGKILL');
    await exited;
  };
  onTestFinished(kill);
  return { child, exited, kill, nextLine: async () => String((await lines.next()).value) };
}
