import { readFileSync } from 'node:fs';

/** A zombie that nobody has reaped counts as gone. */
export function isAlive(pid: number) {
  try {
    return !/\) [ZX] /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
