import type { Clock } from '../base/clock.ts';
import type { Hold } from '../gate/call.ts';
import { EXPIRED } from '../gate/questions.ts';
import { isHeld } from './family.ts';
import type { Session } from './session.ts';

const STALLED_AFTER_SECS = 120;

/**
 * The clocks of one turn: silence, its time budget, and unanswered approvals.
 * It counts ticks, so the time that a laptop sleeps costs the turn nothing.
 */
export class Timekeeper implements Disposable {
  readonly #session: Session;
  readonly #budgetSecs: number;
  readonly #timer: Disposable;
  /** How long each call has waited for approval, by hold. */
  #unanswered = new Map<string, number>();
  #silentSecs = 0;
  #workedSecs = 0;

  constructor(clock: Clock, session: Session, budgetSecs = Infinity) {
    this.#session = session;
    this.#budgetSecs = budgetSecs;
    this.#timer = clock.every(1000, () => {
      this.#countSilence();
      this.#countWork();
      this.#expireApprovals();
    });
  }

  get stalled(): boolean {
    return (
      this.#silentSecs >= Math.min(STALLED_AFTER_SECS, this.#session.agent.silenceTimeoutSecs / 2)
    );
  }

  /** How long a call has left to be approved, if its time runs. */
  secsLeft({ id, needsApproval }: Hold): number | undefined {
    const { checkpoint, agent } = this.#session;
    if (!needsApproval || checkpoint.pausedBy === 'person') return undefined;
    return agent.approvalTimeoutSecs - (this.#unanswered.get(id) ?? 0);
  }

  heard(): void {
    this.#setSilence(0);
  }

  [Symbol.dispose](): void {
    this.#timer[Symbol.dispose]();
  }

  /** A silent command is flagged, but may be a long build, so it never counts as a hang. */
  #countSilence(): void {
    const session = this.#session;
    const { gate, stillness } = session.checkpoint;
    const limit = session.agent.silenceTimeoutSecs;
    const saysNothing = session.agent.guest === true && session.agent.gate === 'none';
    const excused =
      saysNothing || gate.holds.length > 0 || session.waitsFor !== undefined || !session.ready;
    this.#setSilence(excused ? 0 : this.#silentSecs + 1);
    if (this.#silentSecs > limit && !stillness.busy) {
      void session.end('failed', `The agent was silent for over ${limit} s (silenceTimeoutSecs).`);
    }
  }

  #countWork(): void {
    const session = this.#session;
    if (isHeld(session)) return;
    if (!session.parent?.open) session.tree.budget.spend('timeSecs', 1);
    if (++this.#workedSecs >= this.#budgetSecs) {
      void session.end('failed', `The time budget of ${this.#budgetSecs} s is used up.`, 'timeout');
    }
  }

  /** Under a pause nothing expires: the person has chosen to come back later. */
  #expireApprovals(): void {
    const { checkpoint, agent } = this.#session;
    const asking =
      checkpoint.pausedBy === 'person'
        ? []
        : checkpoint.gate.holds.filter((hold) => hold.needsApproval);
    this.#unanswered = new Map(asking.map(({ id }) => [id, (this.#unanswered.get(id) ?? 0) + 1]));
    for (const hold of asking) {
      const waited = this.#unanswered.get(hold.id) ?? 0;
      if (waited > agent.approvalTimeoutSecs) void checkpoint.decide(hold, EXPIRED);
    }
  }

  #setSilence(seconds: number): void {
    const wasStalled = this.stalled;
    this.#silentSecs = seconds;
    if (this.stalled !== wasStalled) this.#session.changed();
  }
}
