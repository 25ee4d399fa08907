import type { Clock } from '../base/clock.ts';

const STALLED_AFTER_MS = 120_000;
const CHECK_EVERY_MS = 1000;

export interface Silence {
  readonly limitSecs: number;
  /** True while the agent has a reason to be silent: a call is held or running. */
  excused(): boolean;
  stalledChanged(): void;
  hung(): void;
}

/** Notices a turn that has gone silent. It counts checks, so a laptop's sleep is no silence. */
export class Watchdog implements Disposable {
  readonly #silence: Silence;
  readonly #timer: Disposable;
  #silentMs = 0;

  constructor(clock: Clock, silence: Silence) {
    this.#silence = silence;
    this.#timer = clock.every(CHECK_EVERY_MS, () => {
      this.#setSilence(silence.excused() ? 0 : this.#silentMs + CHECK_EVERY_MS);
      if (this.#silentMs > silence.limitSecs * 1000) silence.hung();
    });
  }

  get stalled(): boolean {
    return this.#silentMs >= Math.min(STALLED_AFTER_MS, (this.#silence.limitSecs * 1000) / 2);
  }

  heard(): void {
    this.#setSilence(0);
  }

  [Symbol.dispose](): void {
    this.#timer[Symbol.dispose]();
  }

  #setSilence(milliseconds: number): void {
    const wasStalled = this.stalled;
    this.#silentMs = milliseconds;
    if (this.stalled !== wasStalled) this.#silence.stalledChanged();
  }
}
