import type { Clock } from '../../base/clock.ts';
import type { Rule } from './rule.ts';

/** Timers stand still while the machine sleeps and ignore the wall clock, so none is trusted longer. */
const LOOK_EVERY_MS = 15_000;

export interface Due {
  /** The first and the last slot that have come since the last look. */
  readonly first: number;
  readonly latest: number;
}

interface Follower {
  readonly rule: Rule;
  readonly onDue: (due: Due) => void;
  next: number;
}

/** Says when slots have come, with one timer however many schedules there are. */
export class Timetable implements Disposable {
  readonly #clock: Clock;
  readonly #followers = new Set<Follower>();
  #timer?: Disposable;
  #lookedAt = 0;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** Follows the rule's slots after `since`. A slot may come twice if the clock is put back. */
  follow(rule: Rule, since: number, onDue: (due: Due) => void): Disposable {
    const follower = {
      rule,
      onDue,
      next: rule.next(Math.min(since, this.#clock.now())) ?? Infinity,
    };
    this.#followers.add(follower);
    this.#lookAfter(0);
    return { [Symbol.dispose]: () => void this.#followers.delete(follower) };
  }

  [Symbol.dispose](): void {
    this.#followers.clear();
    this.#timer?.[Symbol.dispose]();
  }

  #look(): void {
    const now = this.#clock.now();
    const wentBack = now < this.#lookedAt;
    this.#lookedAt = now;
    let soonest = Infinity;
    for (const follower of this.#followers) {
      const { rule, next: first } = follower;
      if (first <= now || wentBack) follower.next = rule.next(now) ?? Infinity;
      if (first <= now) follower.onDue({ first, latest: rule.latest(first, now) });
      soonest = Math.min(soonest, follower.next);
    }
    if (this.#followers.size > 0) this.#lookAfter(Math.min(soonest - now, LOOK_EVERY_MS));
  }

  #lookAfter(milliseconds: number): void {
    this.#timer?.[Symbol.dispose]();
    this.#timer = this.#clock.after(milliseconds, () => this.#look());
  }
}
