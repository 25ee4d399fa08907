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
