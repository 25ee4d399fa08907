import type { Clock } from '../base/clock.ts';
import { newId } from '../base/ids.ts';
import type { Hold, Verdict } from './call.ts';

const CANCELLED: Verdict = { decision: 'cancelled' };

export interface GateWatcher {
  /** The last check, for limits and locks. Whoever says no calls {@link Gate.release} later. */
  clears(hold: Hold): boolean;
  /** Called before the agent hears of it, so that no observer sees the call as neither held nor acting. */
  passed(hold: Hold): void;
  changed(): void;
}

interface Waiter {
  hold: Hold;
  readonly verdict: PromiseWithResolvers<Verdict>;
}

/**
 * The point before each tool call. A call passes only when it needs no approval or has it,
 * and the gate is either open or has a step to spend on it.
 */
export class Gate {
  readonly #clock: Clock;
  readonly #watcher: GateWatcher;
  #waiters: Waiter[] = [];
  #position: 'open' | 'paused' | 'one-step' = 'open';
  #sealed = false;

  constructor(clock: Clock, watcher: GateWatcher) {
    this.#clock = clock;
    this.#watcher = watcher;
  }

  get paused(): boolean {
    return this.#position !== 'open';
  }

  /** A step was asked for, and no call has used it yet. */
  get hasStep(): boolean {
    return this.#position === 'one-step';
  }

  get holds(): Hold[] {
    return this.#waiters.map(({ hold }) => hold);
  }

  /** A call that is announced twice while it waits has one hold, and one verdict. */
  ask(request: Omit<Hold, 'id' | 'since'>): Promise<Verdict> {
    if (this.#sealed) return Promise.resolve(CANCELLED);
    const twin = this.#waiters.find(({ hold }) => hold.call.id === request.call.id);
    if (twin) return twin.verdict.promise;
    const hold = { ...request, id: newId(), since: this.#clock.now() };
    const verdict = Promise.withResolvers<Verdict>();
    this.#waiters.push({ hold, verdict });
    this.release();
    return verdict.promise;
  }

  pause(): void {
    this.#position = 'paused';
    this.release();
  }

  /** Steps do not add up: a second click must not let through a call that nobody has seen. */
  step(): void {
    this.#position = 'one-step';
    this.release();
  }

  resume(): void {
    this.#position = 'open';
    this.release();
  }

  /** An approved call still waits for a step or a resume. */
  approve(holdId: string): void {
    const waiter = this.#waiters.find(({ hold }) => hold.id === holdId);
    if (waiter) waiter.hold = { ...waiter.hold, needsApproval: false };
    this.release();
  }

  deny(holdId: string, note: string): void {
    this.#turnAway((hold) => hold.id === holdId, { decision: 'deny', note });
  }

  withdraw(callId: string): void {
    this.#turnAway((hold) => hold.call.id === callId, CANCELLED);
  }

  /** The turn is over. A pause outlasts it; its calls and an unspent step do not. */
  clear(): void {
    if (this.hasStep) this.#position = 'paused';
    this.#turnAway(() => true, CANCELLED);
  }

  /** From now on nothing passes, whatever is asked. */
  seal(): void {
    this.#sealed = true;
    this.clear();
  }

  /** Lets through what may pass now. A step is for the first call alone. */
  release(): void {
    for (const waiter of this.hasStep ? this.#waiters.slice(0, 1) : this.#waiters) {
      const { hold, verdict } = waiter;
      if (this.#position === 'paused') break;
      if (hold.needsApproval || !this.#watcher.clears(hold)) continue;
      if (this.hasStep) this.#position = 'paused';
      this.#waiters = this.#waiters.filter((other) => other !== waiter);
      this.#watcher.passed(hold);
      verdict.resolve({ decision: 'allow' });
    }
    this.#watcher.changed();
  }

  #turnAway(chosen: (hold: Hold) => boolean, verdict: Verdict): void {
    const leaving = this.#waiters.filter(({ hold }) => chosen(hold));
    // The step was meant for the first call, and must not pass to the one behind it.
    if (this.hasStep && leaving.length > 0 && leaving[0] === this.#waiters[0]) {
      this.#position = 'paused';
    }
    this.#waiters = this.#waiters.filter((waiter) => !leaving.includes(waiter));
    for (const waiter of leaving) waiter.verdict.resolve(verdict);
    this.release();
  }
}
