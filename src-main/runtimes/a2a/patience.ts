import type { Clock } from '../../base/clock.ts';

/** A signal that aborts when an endpoint has been silent for too long, or when `outer` does. */
export class Patience implements Disposable {
  readonly signal: AbortSignal;
  readonly #clock: Clock;
  readonly #seconds: number;
  readonly #controller = new AbortController();
  #timer?: Disposable;

  constructor(clock: Clock, seconds: number, outer: AbortSignal) {
    this.#clock = clock;
    this.#seconds = seconds;
    this.signal = AbortSignal.any([outer, this.#controller.signal]);
  }

  /** Starts the wait, or starts it again. */
  renew(): this {
    this.#timer?.[Symbol.dispose]();
    this.#timer = this.#clock.after(this.#seconds * 1000, () =>
      this.#controller.abort(new Error(`no answer within timeoutSecs = ${this.#seconds}`)),
    );
    return this;
  }

  /** Also closes whatever request still uses the signal. */
  [Symbol.dispose](): void {
    this.#timer?.[Symbol.dispose]();
    this.#controller.abort();
  }
}
