import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';

/** Asks `ps`, so as not to trust the process table under test. A zombie is not alive. */
export function isAlive(pid: number) {
  const table = execFileSync('ps', ['-A', '-o', 'pid=,state='], { encoding: 'utf8' });
  return new RegExp(`^ *${pid} +[^Z ]`, 'm').test(table);
}

/** Waits for a process to write its pid to a file. */
export async function pidIn(file: string) {
  const read = () => (existsSync(file) ? Number(readFileSync(file, 'utf8')) : 0);
  await expect.poll(read).toBeGreaterThan(0);
  return read();
}
