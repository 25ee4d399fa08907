import type { Clock } from '../base/clock.ts';

const REST_MS = 3000;
/** With more delegations than this written in one rest, the fleet is busy. */
const BUSY_ROWS = 3000;
/** How long the fleet must have been calm for indexing to go on. */
const CALM_MS = 30_000;

/** Runs history's chores, a slice at a time, until they are done; then rests. */
export class Upkeep implements Disposable {
  readonly #clock: Clock;
  readonly #slice: (calm: boolean) => Promise<boolean>;
  #timer?: Disposable;
  #countingSince = -Infinity;
  #rows = 0;
  #busyAt = -Infinity;

  /** `slice` gives whether more is left, and never rejects. */
  constructor(clock: Clock, slice: (calm: boolean) => Promise<boolean>) {
    this.#clock = clock;
    this.#slice = slice;
    this.#schedule(REST_MS);
  }

  wrote(rows: number): void {
    const now = this.#clock.monotonic();
    if (now - this.#countingSince > REST_MS) [this.#countingSince, this.#rows] = [now, 0];
    this.#rows += rows;
    if (this.#rows > BUSY_ROWS) this.#busyAt = now;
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
