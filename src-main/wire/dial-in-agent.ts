import type { Clock } from '../base/clock.ts';
import { Refusal } from '../base/refusal.ts';
import type { Cause, Delegation, EndedDelegation, Initiator } from '../plane/delegation.ts';
import type { Member, Profile, Runtime } from '../plane/member.ts';
import type { Roster } from '../plane/roster.ts';
import type { Router } from '../plane/router.ts';
import { CODES, WireError } from './envelope.ts';
import {
  cancelFrame,
  CLIENT_FRAME_BYTES,
  forwardFits,
  forwardFrame,
  terminalFrame,
} from './frames.ts';
import type { Outbox } from './outbox.ts';
import {
  cancelParams,
  delegateParams,
  heartbeatParams,
  parseParams,
  resultParams,
} from './params.ts';

const OK = { ok: true };
const WRITING_METHODS: ReadonlySet<string> = new Set([
  'cp/delegate',
  'cp/delegate_result',
  'cp/cancel',
]);
/** The initiator has had its answer in a reply, or is gone. */
const WITHOUT_TERMINAL: ReadonlySet<Cause> = new Set(['withdrawn', 'unroutable', 'initiator-lost']);

export interface AgentParts {
  readonly roster: Roster;
  readonly router: Router;
  readonly clock: Clock;
  /** For the requests that the control plane sends. */
  readonly nextFrameId: () => number;
}

/** One registered connection: the methods that it may call, and its two faces to the router. */
export class DialInAgent implements Runtime, Initiator {
  readonly needsDeadline = true;
  readonly id: string;
  readonly agent: Member;
  readonly #parts: AgentParts;
  readonly #outbox: Outbox;
  readonly #onOverflow: () => void;
  /** The frame id of each forward that it is serving. */
  readonly #forwards = new Map<Delegation, number>();
  #renewedAt: number;

  /** Joins the roster. `onOverflow` is called from inside the router. */
  constructor(parts: AgentParts, profile: Profile, outbox: Outbox, onOverflow: () => void) {
    this.#parts = parts;
    this.#outbox = outbox;
    this.#onOverflow = onOverflow;
    this.#renewedAt = parts.clock.monotonic();
    this.agent = parts.roster.join(profile, this);
    this.id = this.agent.id;
  }

  /** When its lease last began, on the monotonic clock. */
  get renewedAt(): number {
    return this.#renewedAt;
  }

  call(method: string, params: unknown): object {
    if (this.agent.type === 'observer' && WRITING_METHODS.has(method)) {
      throw new Refusal('denied', `observers are read-only and may not call ${method}`);
    }
    switch (method) {
      case 'cp/delegate':
        return this.#delegate(params);
      case 'cp/delegate_result':
        return this.#report(params);
      case 'cp/cancel':
        return this.#cancel(params);
      case 'cp/heartbeat':
        return this.#heartbeat(params);
      case 'cp/list_agents':
        return this.#listAgents();
      default:
        throw new WireError(CODES.methodNotFound, `unknown method ${method}`);
    }
  }

  /** No result follows an error response to a forward, so the work fails now, not at its deadline. */
  rejected(frameId: number, message: string): void {
    const [work] = this.#forwards.entries().find(([, id]) => id === frameId) ?? [];
    if (!work) return;
    this.#forwards.delete(work);
    const error = `${this.id} refused the delegation: ${message}`;
    this.#parts.router.report(work, { status: 'failed', error });
  }

  objection(work: Delegation): Refusal | undefined {
    if (forwardFits(work)) return undefined;
    const bound = `the ${CLIENT_FRAME_BYTES}-byte frame that ${this.id} can receive`;
    return new Refusal('invalid', `as JSON, the prompt does not fit in ${bound}`);
  }

  start(work: Delegation): boolean {
    const frameId = this.#parts.nextFrameId();
    const sent = this.#outbox.send(forwardFrame(frameId, work));
    if (sent) this.#forwards.set(work, frameId);
    return sent;
  }

  abort(work: Delegation, reason: string): void {
    this.#forwards.delete(work);
    this.#sendEnding(work, cancelFrame(this.#parts.nextFrameId(), work, reason));
  }

  ended(work: EndedDelegation): void {
    if (WITHOUT_TERMINAL.has(work.outcome.cause)) return;
    this.#sendEnding(work, terminalFrame(this.#parts.nextFrameId(), work));
  }

  /** A peer that misses an ending would wait for ever, so it is disconnected instead. */
  #sendEnding(work: Delegation, frame: Buffer): void {
    if (!this.#outbox.send(frame) && work.outcome?.cause !== 'shutdown') this.#onOverflow();
  }

  #delegate(params: unknown): object {
    const request = parseParams(delegateParams, params);
    const { name, labels } = request.target;
    const work = this.#parts.router.delegate({
      initiator: this,
      namespace: this.agent.namespace,
      target: { name: name ?? undefined, labels: labels ?? undefined },
      prompt: request.prompt,
      alias: request.delegation_id,
      parentAlias: request.parent_delegation_id ?? undefined,
      parentAdmission: request.parent_admission ?? undefined,
      deadline: Date.parse(request.deadline),
    });
    return { delegation_id: work.alias, admission: work.admission, assigned_to: work.to };
  }

  #report(params: unknown): object {
    const report = parseParams(resultParams, params);
    const work = this.#find(report);
    if (work && this.#forwards.delete(work)) {
      this.#parts.router.report(work, {
        status: report.status,
        result: report.result ?? undefined,
        error: report.error ?? undefined,
      });
    }
    return OK;
  }

  #cancel(params: unknown): object {
    const request = parseParams(cancelParams, params);
    const work = this.#find(request);
    // One message for every case, so that it tells nothing about other agents' work.
    if (work?.initiator !== this) {
      throw new Refusal('denied', 'delegation is not in flight for this instance');
    }
    this.#parts.router.cancel(work, this, request.reason);
    return OK;
  }

  #heartbeat(params: unknown): object {
    parseParams(heartbeatParams, params);
    this.#renewedAt = this.#parts.clock.monotonic();
    return OK;
  }

  #listAgents(): object {
    const { namespace } = this.agent;
    const agents = this.#parts.roster.members(namespace).map((member) => ({
      name: member.name,
      type: member.type,
      instance_id: member.instanceId,
      labels: member.labels,
      active_sessions: member.serving.size,
      max_delegated_sessions: member.capacity,
    }));
    return { namespace, agents };
  }

  #find(reference: { delegation_id: string; admission: number }): Delegation | undefined {
    const work = this.#parts.router.find(this.agent.namespace, reference.delegation_id);
    return work?.admission === reference.admission ? work : undefined;
  }
}
