import { existsSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';

/** Waits for a process to write its pid to a file. */
export async function pidIn(file: string) {
  const read = () => (existsSync(file) ? Number(readFileSync(file, 'utf8')) : 0);
  await expect.poll(read).toBeGreaterThan(0);
  return read();
}
