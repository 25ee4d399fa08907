import type { Clock } from '../base/clock.ts';

const REST_MS = 3000;
/** With more characters than this written in one rest, the fleet is busy. */
const BUSY_SIZE = 2 * 1024 * 1024;
/** How long the fleet must have been calm for indexing to go on. */
const CALM_MS = 30_000;

/** Runs history's chores, a slice at a time, until they are done; then rests. */
export class Upkeep implements Disposable {
  readonly #clock: Clock;
  readonly #slice: (calm: boolean) => Promise<boolean>;
  #timer?: Disposable;
  #countingSince = -Infinity;
  #size = 0;
  #busyAt = -Infinity;

  /** `slice` gives whether more is left, and never rejects. */
  constructor(clock: Clock, slice: (calm: boolean) => Promise<boolean>) {
    this.#clock = clock;
    this.#slice = slice;
    this.#schedule(REST_MS);
  }

  wrote(size: number): void {
    const now = this.#clock.monotonic();
    if (now - this.#countingSince > REST_MS) [this.#countingSince, this.#size] = [now, 0];
    this.#size += size;
    if (this.#size > BUSY_SIZE) this.#busyAt = now;
  }

  [Symbol.dispose](): void {
    this.#timer?.[Symbol.dispose]();
    this.#timer = undefined;
  }

  #schedule(milliseconds: number): void {
    this.#timer = this.#clock.after(milliseconds, () => void this.#work());
  }

  async #work(): Promise<void> {
    const more = await this.#slice(this.#clock.monotonic() - this.#busyAt > CALM_MS);
    if (this.#timer) this.#schedule(more ? 0 : REST_MS);
  }
}
