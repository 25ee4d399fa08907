import type { Clock } from '../../base/clock.ts';
import { Refusal } from '../../base/refusal.ts';
import type { Channel } from './schema.ts';

const HOUR_MS = 3_600_000;

export class OverRate extends Refusal {
  readonly retryAfterSecs: number;

  constructor(maxPerHour: number, retryAfterSecs: number) {
    const minutes = Math.ceil(retryAfterSecs / 60);
    super('saturated', `maxPerHour = ${maxPerHour} is reached. There is room in ${minutes} min.`);
    this.retryAfterSecs = retryAfterSecs;
  }
}

/** Counts each channel's messages over the last hour. */
export class Rates {
  readonly #clock: Clock;
  readonly #taken = new Map<string, number[]>();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  take({ name, maxPerHour }: Channel): void {
    const now = this.#clock.now();
    const recent = (this.#taken.get(name) ?? []).filter((at) => at <= now && at > now - HOUR_MS);
    const next = recent.at(-maxPerHour);
    if (next !== undefined) {
      throw new OverRate(maxPerHour, Math.ceil((next + HOUR_MS - now) / 1000));
    }
    this.#taken.set(name, [...recent, now]);
  }

  /** Undoes the channel's last `take`. */
  giveBack({ name }: Channel): void {
    this.#taken.get(name)?.pop();
  }
}
