export interface Clock {
  /** Wall time, in milliseconds since the epoch. */
  now(): number;
  /** Milliseconds on a clock that never jumps. */
  monotonic(): number;
  after(milliseconds: number, action: () => void): Disposable;
  every(milliseconds: number, action: () => void): Disposable;
}

export const systemClock: Clock = {
  now: () => Date.now(),
  monotonic: () => performance.now(),
  after: (milliseconds, action) => setTimeout(action, milliseconds),
  every: (milliseconds, action) => setInterval(action, milliseconds),
};

/** `setTimeout` fires at once for anything longer. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Resolves when the time is up or the signal aborts, whichever is first. */
export async function sleep(
  clock: Clock,
  milliseconds: number,
  signal?: AbortSignal,
): Promise<void> {
  if (signal?.aborted) return;
  const over = Promise.withResolvers<undefined>();
  const wake = (): void => over.resolve(undefined);
  using _timer = clock.after(Math.min(milliseconds, LONGEST_TIMER_MS), wake);
  signal?.addEventListener('abort', wake);
  await over.promise;
  signal?.removeEventListener('abort', wake);
}
