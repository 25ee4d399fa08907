import type { Clock } from '../../base/clock.ts';
import { Refusal } from '../../base/refusal.ts';
import type { Delegation } from '../../plane/delegation.ts';
import type { Channel } from './schema.ts';

const HOUR_MS = 3_600_000;
export const MAX_GENERATIONS = 10;
const WORK_REMEMBERED = 1000;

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

/**
 * Nothing tells who wrote a file or called a webhook. So a message that was made while work from
 * any channel could act is taken for that work's offspring, and a line of offspring has an end.
 * Of several such parents the oldest generation counts, so that a burst is two generations and
 * not a line. It counts for an hour only, or work that is left paused would shelter a loop.
 */
export class Generations {
  readonly #work: { readonly work: Delegation; readonly generation: number }[] = [];

  generationAt(madeAt: number): number {
    const parents = this.#work.filter(
      ({ work: { startedAt = Infinity, endedAt = Infinity } }) =>
        startedAt <= madeAt && madeAt <= endedAt,
    );
    const newest = Math.max(0, ...parents.map(({ generation }) => generation));
    const recent = parents.filter(({ work: { startedAt = 0 } }) => madeAt - startedAt < HOUR_MS);
    return 1 + Math.min(newest, ...recent.map(({ generation }) => generation));
  }

  add(work: Delegation, generation: number): void {
    if (work.brief?.confinement?.approval === 'read-only') return;
    if (this.#work.push({ work, generation }) > WORK_REMEMBERED) this.#work.shift();
  }
}
