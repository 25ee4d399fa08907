import type { Budget } from '../gate/budget.ts';
import type { Delegation } from '../plane/delegation.ts';
import type { Usage } from './driver.ts';

/** Adds up what a session uses across restarts of its agent, and charges it to its tree. */
export class Meter {
  readonly #budget: Budget;
  #usage: Usage;
  /** What the running agent reported last. */
  #reading: Usage = {};

  constructor(budget: Budget, earlier: Usage = {}) {
    this.#budget = budget;
    this.#usage = earlier;
  }

  get usage(): Usage {
    return this.#usage;
  }

  /** A new process counts from zero. */
  restart(): void {
    this.#reading = {};
  }

  read(reading: Usage, turn?: Delegation): void {
    for (const name of ['tokens', 'costUsd'] as const) {
      const total = reading[name];
      if (total === undefined) continue;
      const more = Math.max(0, total - (this.#reading[name] ?? 0));
      this.#reading = { ...this.#reading, [name]: total };
      this.#usage = { ...this.#usage, [name]: (this.#usage[name] ?? 0) + more };
      if (turn) turn.usage = { ...turn.usage, [name]: (turn.usage?.[name] ?? 0) + more };
      this.#budget.spend(name, more);
    }
  }
}

declare module '../plane/delegation.ts' {
  interface Delegation {
    /** What its session's agent has reported during this turn. */
    usage?: Usage;
  }
}
