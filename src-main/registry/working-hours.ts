import type { Bus } from '../base/bus.ts';
import type { Clock } from '../base/clock.ts';
import type { SessionView } from '../sessions/view.ts';

/** A file saved this shortly before work began may not have been read yet. */
const READ_LAG_MS = 1000;

/** Knows when local agents were at work, since an edit is read a moment after it is made. */
export class WorkingHours implements Disposable {
  readonly #working = new Set<string>();
  readonly #subscription: Disposable;
  #began = -Infinity;
  #ended = -Infinity;

  constructor(bus: Bus, clock: Clock) {
    this.#subscription = bus.on('session.changed', (session) => {
      if (isAtWork(session)) {
        if (this.#working.size === 0) this.#began = clock.now();
        this.#working.add(session.id);
      } else if (this.#working.delete(session.id)) {
        this.#ended = clock.now();
      }
    });
  }

  /** Whether an agent could have made an edit, just read, to a file last changed at this time. */
  couldHaveMade(changedAt: number): boolean {
    if (changedAt <= this.#ended) return true;
    const isFromJustBefore = changedAt < this.#began && changedAt > this.#began - READ_LAG_MS;
    return this.#working.size > 0 && !isFromJustBefore;
  }

  [Symbol.dispose](): void {
    this.#subscription[Symbol.dispose]();
  }
}

function isAtWork({ endedAt, state, background }: SessionView): boolean {
  return endedAt === undefined && (state !== 'idle' || background.length > 0);
}
