import type { HealthFigures } from './views.ts';

/** Times are counted in bins that are each under 2% wider than the last, up to seven weeks. */
const BINS_PER_DOUBLING = 36;
const BINS = 32 * BINS_PER_DOUBLING;

/** Places in the vector. They are stored, so a change needs a migration. */
const [ENDED, COMPLETED, FAILED, TOKENS, WITH_TOKENS, COST, WITH_COST] = [0, 1, 2, 3, 4, 5, 6];
/** From here on, each bin has a count and a sum. */
const FIRST_BIN = 7;

export interface Ended {
  readonly verdict?: 'completed' | 'failed';
  readonly milliseconds: number;
  readonly tokens: number | null;
  readonly costUsd: number | null;
}

/** Sums over ended delegations. Tallies add up, so a week is read without reading its rows. */
export class Tally {
  readonly #sums = new Float64Array(FIRST_BIN + 2 * BINS);

  count({ verdict, milliseconds, tokens, costUsd }: Ended): void {
    this.#add(ENDED, 1);
    this.#add(TOKENS, tokens ?? 0);
    this.#add(WITH_TOKENS, Number(tokens !== null));
    this.#add(COST, costUsd ?? 0);
    this.#add(WITH_COST, Number(costUsd !== null));
    if (verdict === undefined) return;
    this.#add(verdict === 'completed' ? COMPLETED : FAILED, 1);
    const bin = Math.min(BINS - 1, Math.floor(Math.log2(milliseconds + 1) * BINS_PER_DOUBLING));
    this.#add(FIRST_BIN + 2 * bin, 1);
    this.#add(FIRST_BIN + 2 * bin + 1, milliseconds);
  }

  /** Adds what {@link Tally.toBytes} gave. */
  absorb(bytes: Uint8Array): this {
    const pairs = new Float64Array(new Uint8Array(bytes).buffer);
    for (let at = 0; at < pairs.length; at += 2) this.#add(pairs[at] ?? 0, pairs[at + 1] ?? 0);
    return this;
  }

  clear(): this {
    this.#sums.fill(0);
    return this;
  }

  /** The place and value of each sum that is not zero. */
  toBytes(): Uint8Array {
    const pairs: number[] = [];
    this.#sums.forEach((sum, place) => sum !== 0 && pairs.push(place, sum));
    return new Uint8Array(Float64Array.from(pairs).buffer);
  }

  figures(): HealthFigures {
    const [completed, failed] = [this.#at(COMPLETED), this.#at(FAILED)];
    const judged = completed + failed;
    const median = (this.#time(Math.ceil(judged / 2)) + this.#time(Math.floor(judged / 2) + 1)) / 2;
    return {
      ended: this.#at(ENDED),
      completed,
      failed,
      successRate: judged > 0 ? completed / judged : null,
      medianMs: judged > 0 ? Math.round(median) : null,
      p95Ms: judged > 0 ? Math.round(this.#time(Math.ceil(judged * 0.95))) : null,
      tokens: this.#at(WITH_TOKENS) > 0 ? this.#at(TOKENS) : null,
      costUsd: this.#at(WITH_COST) > 0 ? this.#at(COST) : null,
      costed: this.#at(WITH_COST),
    };
  }

  /** The mean of the bin that holds the time of this rank, from 1 for the quickest. */
  #time(rank: number): number {
    let seen = 0;
    for (let place = FIRST_BIN; place < this.#sums.length; place += 2) {
      seen += this.#at(place);
      if (seen >= rank) return this.#at(place + 1) / this.#at(place);
    }
    return NaN;
  }

  #at(place: number): number {
    return this.#sums[place] ?? 0;
  }

  #add(place: number, amount: number): void {
    this.#sums[place] = this.#at(place) + amount;
  }
}
