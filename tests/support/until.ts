import { setTimeout as sleep } from 'node:timers/promises';

/** Like `vi.waitUntil`, but it also works outside Vitest, as in a benchmark. */
export async function until<T>(
  find: () => Promise<T | undefined>,
  { timeout, interval }: { timeout: number; interval: number },
): Promise<T> {
  const deadline = Date.now() + timeout;
  while (Date.now() < deadline) {
    const found = await find();
    if (found) return found;
    await sleep(interval);
  }
  throw new Error(`Waited ${timeout} ms in vain for ${String(find)}`);
}
