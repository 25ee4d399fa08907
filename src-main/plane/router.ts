import type { Bus } from '../base/bus.ts';
import type { Clock } from '../base/clock.ts';
import { messageOf, Refusal } from '../base/refusal.ts';
import { truncate } from '../base/truncate.ts';
import { admit } from './admission.ts';
import type {
  Cause,
  Delegation,
  DelegationRequest,
  EndedDelegation,
  Initiator,
  Outcome,
  Report,
} from './delegation.ts';
import { Ledger } from './ledger.ts';
import type { LeaveReason, Member } from './member.ts';
import type { Policy } from './policy.ts';
import { Queue } from './queue.ts';
import { isFull, type Roster } from './roster.ts';
import { PATIENT_RULES, WIRE_RULES, type Rules } from './rules.ts';
import { select } from './selection.ts';

const CONTROL_PLANE = 'control-plane';
const SHUTTING_DOWN = 'control plane shutting down';

/** After these, the agent has nothing left to stop. */
const AGENT_IS_DONE: ReadonlySet<Cause> = new Set(['reported', 'target-lost', 'unroutable']);

export interface RouterParts {
  readonly roster: Roster;
  readonly bus: Bus;
  readonly clock: Clock;
  readonly policy: () => Policy;
  /** Resolves once everything announced so far is stored. */
  readonly stored: () => Promise<void>;
}

/** All work passes through here, and leaves with exactly one outcome. */
export class Router implements Disposable {
  readonly #parts: RouterParts;
  readonly #ledger = new Ledger();
  readonly #queue = new Queue();
  readonly #busySessions = new Set<string>();
  readonly #subscriptions = new DisposableStack();
  #shuttingDown = false;

  constructor(parts: RouterParts) {
    this.#parts = parts;
    for (const change of ['member.joined', 'member.changed', 'member.left'] as const) {
      this.#subscriptions.use(parts.bus.on(change, () => this.#serveQueueSoon()));
    }
  }

  get liveCount(): number {
    return this.#ledger.size;
  }

  live(): MapIterator<Delegation> {
    return this.#ledger.all();
  }

  /** The turns that wait for a session; with none, the work that has no session yet. */
  queued(session?: string): Delegation[] {
    return this.#queue.of(session);
  }

  /** The live work below a session's turns, whoever initiated it and whoever does it. */
  below(session: string): Delegation[] {
    return this.#ledger.below(session);
  }

  get(id: string): Delegation | undefined {
    return this.#ledger.get(id);
  }

  find(namespace: string, alias: string): Delegation | undefined {
    return this.#ledger.find(namespace, alias);
  }

  /** Starts the work now, or refuses it: the rules of the wire. */
  delegate(request: DelegationRequest): Delegation {
    const { delegation, member } = this.#admit(request, WIRE_RULES);
    if (this.#start(delegation, member)) return delegation;
    throw new Refusal('unreachable', `${member.id} disconnected during routing`);
  }

  /**
   * Queues the work, to start once it is stored and a match has room.
   * A refusal is thrown at once; `stored` rejects only if the work cannot be stored.
   */
  enqueue(request: DelegationRequest): { work: Delegation; stored: Promise<void> } {
    const { delegation } = this.#admit(request, PATIENT_RULES);
    this.#queue.add(delegation, request.withheld ? ['storage', 'release'] : ['storage']);
    this.#parts.bus.emit('delegation.queued', delegation);
    return { work: delegation, stored: this.#store(delegation) };
  }

  /** Lets work that was `withheld` start. */
  release(delegation: Delegation): void {
    this.#queue.meet(delegation, 'release');
    this.#serveQueue();
  }

  /** Frees the slot of work that only waits for its children, which may need that very slot. */
  lendSlot(delegation: Delegation): Disposable {
    const { member } = delegation;
    const lent = member?.serving.delete(delegation);
    this.#serveQueueSoon();
    return {
      [Symbol.dispose]: (): void => {
        if (lent && !delegation.outcome) member?.serving.add(delegation);
      },
    };
  }

  /** Like every ending, it does nothing to work that has ended already. */
  report(delegation: Delegation, { status, result, error }: Report): void {
    const limit = this.#parts.policy().maxResultBytes;
    this.#end(delegation, {
      cause: 'reported',
      status,
      result: result && truncate(result, limit),
      error: error && truncate(error, limit),
    });
  }

  cancel(delegation: Delegation, by: Initiator, reason: string): void {
    this.#end(delegation, {
      cause: by === delegation.initiator ? 'withdrawn' : 'stopped',
      status: 'cancelled',
      error: truncate(reason, this.#parts.policy().maxReasonBytes),
      by: by.id,
    });
  }

  /** Takes the member off the roster, and ends the work that it served or initiated. */
  leave(member: Member, reason: LeaveReason): void {
    this.#parts.roster.remove(member, reason);
    const affected = this.live()
      .filter((work) => work.member === member || work.initiator.agent === member)
      .toArray()
      .sort((a, b) => Buffer.compare(Buffer.from(a.alias), Buffer.from(b.alias)));
    for (const work of affected) {
      if (work.member === member) {
        this.#endItself(work, 'target-lost', 'target_disconnected', `${member.id} disconnected`);
      } else {
        this.#endItself(work, 'initiator-lost', 'cancelled', `initiator ${member.id} disconnected`);
      }
    }
  }

  /** Ends the work whose deadline has passed, or would have if the clock had not been put back. */
  expire(): void {
    const { clock } = this.#parts;
    const [now, elapsed] = [clock.now(), clock.monotonic()];
    for (const work of this.live()) {
      if ((work.deadline ?? Infinity) <= now || (work.timeUpAt ?? Infinity) <= elapsed) {
        this.#endItself(work, 'deadline', 'timeout', 'deadline exceeded');
      }
    }
  }

  /** Ends all work, and refuses any more. */
  shutDown(): void {
    this.#shuttingDown = true;
    for (const work of this.live()) {
      this.#endItself(work, 'shutdown', 'target_disconnected', SHUTTING_DOWN);
    }
  }

  [Symbol.dispose](): void {
    this.#subscriptions.dispose();
  }

  #admit(request: DelegationRequest, rules: Rules): { delegation: Delegation; member: Member } {
    const { roster, clock, bus } = this.#parts;
    const policy = this.#parts.policy();
    const ledger = this.#ledger;
    try {
      if (rules.waits && this.#queue.size >= policy.maxQueued) {
        throw new Refusal('saturated', `max_queued_delegations = ${policy.maxQueued} is reached`);
      }
      const admitted = admit(request, rules, { roster, ledger, policy, now: clock.now() });
      admitted.delegation.admission = ledger.mintAdmission(request.namespace);
      if (this.#shuttingDown) throw new Refusal('saturated', SHUTTING_DOWN);
      ledger.add(admitted.delegation);
      return admitted;
    } catch (refusal) {
      if (refusal instanceof Refusal) bus.emit('delegation.refused', { request, refusal });
      throw refusal;
    }
  }

  async #store(delegation: Delegation): Promise<void> {
    try {
      await this.#parts.stored();
    } catch (error) {
      this.#endItself(delegation, 'unroutable', 'failed', messageOf(error));
      throw error;
    }
    this.#queue.meet(delegation, 'storage');
    this.#serveQueue();
  }

  #start(delegation: Delegation, member: Member): boolean {
    const now = this.#parts.clock.now();
    delegation.status = 'running';
    delegation.member = member;
    delegation.to = member.id;
    delegation.startedAt = now;
    if (member.runtime.needsDeadline) delegation.deadline ??= this.#latestDeadline(delegation, now);
    delegation.timeUpAt =
      delegation.deadline && this.#parts.clock.monotonic() + delegation.deadline - now;
    member.serving.add(delegation);
    this.#parts.bus.emit('delegation.started', delegation);
    const started = member.runtime.start(delegation);
    // The runtime may have made the work the first turn of a new session.
    if (delegation.session !== undefined) this.#busySessions.add(delegation.session);
    if (!started) {
      this.#endItself(delegation, 'unroutable', 'cancelled', 'target disconnected during routing');
    }
    return started;
  }

  #latestDeadline({ parent, brief }: Delegation, now: number): number {
    const secs = Math.min(this.#parts.policy().maxDeadlineSecs, brief?.budgetSecs ?? Infinity);
    return Math.min(now + secs * 1000, parent?.deadline ?? Infinity);
  }

  /** Deferred, so that nothing starts while another change is still being announced. */
  #serveQueueSoon(): void {
    if (this.#queue.size > 0) queueMicrotask(() => this.#serveQueue());
  }

  #serveQueue(): void {
    for (const work of this.#queue.candidates()) {
      if (this.#busySessions.has(work.session ?? '')) continue;
      const member = select(this.#parts.roster, work, PATIENT_RULES);
      if (!member) {
        this.#endItself(work, 'target-lost', 'target_disconnected', `${work.to} disconnected`);
      } else if (!isFull(member)) {
        this.#queue.remove(work);
        this.#start(work, member);
      }
    }
  }

  #endItself(delegation: Delegation, cause: Cause, status: Outcome['status'], error: string): void {
    this.#end(delegation, { cause, status, error, by: CONTROL_PLANE });
  }

  #end(delegation: Delegation, outcome: Outcome): void {
    if (!this.#ledger.remove(delegation)) return;
    const { member, session } = delegation;
    this.#queue.remove(delegation);
    member?.serving.delete(delegation);
    if (member && session !== undefined) this.#busySessions.delete(session);
    // The wire has no word for work that a quit cut off, so there it is a lost target.
    delegation.status = outcome.cause === 'shutdown' ? 'interrupted' : outcome.status;
    delegation.endedAt = this.#parts.clock.now();
    delegation.outcome = outcome;
    const ended = delegation as EndedDelegation;

    this.#parts.bus.emit('delegation.ended', ended);
    if (!AGENT_IS_DONE.has(outcome.cause)) member?.runtime.abort(ended, outcome.error ?? '');
    delegation.initiator.ended?.(ended);
    this.#serveQueueSoon();
  }
}
