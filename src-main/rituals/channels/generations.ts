import type { Delegation } from '../../plane/delegation.ts';

export const MAX_GENERATIONS = 10;
const WORK_REMEMBERED = 1000;
const OLDEST_COUNTS_MS = 3_600_000;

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
    const recent = parents.filter(
      ({ work: { startedAt = 0 } }) => madeAt - startedAt < OLDEST_COUNTS_MS,
    );
    return 1 + Math.min(newest, ...recent.map(({ generation }) => generation));
  }

  add(work: Delegation, generation: number): void {
    if (work.brief?.confinement?.approval === 'read-only') return;
    if (this.#work.push({ work, generation }) > WORK_REMEMBERED) this.#work.shift();
  }
}
