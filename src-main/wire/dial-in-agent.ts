import type { Clock } from '../base/clock.ts';
import { Refusal } from '../base/refusal.ts';
import type { Cause, Delegation, EndedDelegation, Initiator, Report } from '../plane/delegation.ts';
import type { Member, Runtime } from '../plane/member.ts';
import type { Roster } from '../plane/roster.ts';
import type { Router } from '../plane/router.ts';
import type { Sessions } from '../sessions/sessions.ts';
import { CODES, WireError } from './envelope.ts';
import {
  CHECKPOINT,
  checkpointParams,
  GATE_NOTE,
  PROGRESS,
  progressParams,
  WatchedTask,
} from './extensions.ts';
import {
  cancelFrame,
  CLIENT_FRAME_BYTES,
  forwardFits,
  forwardFrame,
  progressFrame,
  terminalFrame,
} from './frames.ts';
import type { Outbox } from './outbox.ts';
import {
  cancelParams,
  delegateParams,
  heartbeatParams,
  parseParams,
  resultParams,
  type Reference,
} from './params.ts';
import type { Registration } from './registration.ts';

const OK = { ok: true };
/** Also for work that is not this connection's, so that it tells nothing about other agents'. */
const OVER = { decision: 'cancelled' };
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
  readonly sessions: Pick<Sessions, 'openGuest'>;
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
  readonly #extensions: readonly string[];
  /** Only an agent with an extension gets a session for each piece of work. */
  readonly #watched?: WeakMap<Delegation, WatchedTask>;
  #renewedAt: number;

  /** Joins the roster. `onOverflow` is called from inside the router. */
  constructor(
    parts: AgentParts,
    { profile, extensions }: Registration,
    outbox: Outbox,
    onOverflow: () => void,
  ) {
    this.#parts = parts;
    this.#outbox = outbox;
    this.#onOverflow = onOverflow;
    this.#extensions = extensions;
    if (extensions.length > 0) this.#watched = new WeakMap();
    this.#renewedAt = parts.clock.monotonic();
    this.agent = parts.roster.join(profile, this);
    this.id = this.agent.id;
  }

  /** When its lease last began, on the monotonic clock. */
  get renewedAt(): number {
    return this.#renewedAt;
  }

  call(method: string, params: unknown): object | Promise<object> {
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
        if (!this.#extensions.includes(method)) {
          throw new WireError(CODES.methodNotFound, `unknown method ${method}`);
        }
        return method === CHECKPOINT ? this.#checkpoint(params) : this.#progress(params);
    }
  }

  /** No result follows an error response to a forward, so the work fails now, not at its deadline. */
  rejected(frameId: number, message: string): void {
    const [work] = this.#forwards.entries().find(([, id]) => id === frameId) ?? [];
    if (!work) return;
    this.#forwards.delete(work);
    const error = `${this.id} refused the delegation: ${message}`;
    this.#finish(work, { status: 'failed', error });
  }

  objection(work: Delegation): Refusal | undefined {
    if (forwardFits(work)) return undefined;
    const bound = `the ${CLIENT_FRAME_BYTES}-byte frame that ${this.id} can receive`;
    return new Refusal('invalid', `as JSON, the prompt does not fit in ${bound}`);
  }

  start(work: Delegation): boolean {
    const frameId = this.#parts.nextFrameId();
    if (!this.#outbox.send(forwardFrame(frameId, work))) return false;
    this.#forwards.set(work, frameId);
    this.#watched?.set(work, this.#watch(work));
    return true;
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
  #sendEnding(work: Delegation, frame: string): void {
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
      this.#finish(work, {
        status: report.status,
        result: report.result ?? undefined,
        error: report.error ?? undefined,
      });
    }
    return OK;
  }

  #finish(work: Delegation, report: Report): void {
    this.#watched?.get(work)?.finish(report);
    this.#parts.router.report(work, report);
  }

  #watch(work: Delegation): WatchedTask {
    const gateNote = this.#extensions.includes(CHECKPOINT) ? GATE_NOTE : undefined;
    return new WatchedTask(this.#parts.sessions.openGuest(work, this.agent, { gateNote }));
  }

  #checkpoint(params: unknown): object | Promise<object> {
    const request = parseParams(checkpointParams, params);
    const work = this.#find(request);
    return (work && this.#watched?.get(work)?.checkpoint(request.label)) ?? OVER;
  }

  #progress(params: unknown): object {
    const request = parseParams(progressParams, params);
    const work = this.#find(request);
    const task = work && this.#watched?.get(work);
    if (!task) return OK;
    task.say(request.text);
    const { initiator } = work;
    if (initiator instanceof DialInAgent && initiator.#extensions.includes(PROGRESS)) {
      initiator.#outbox.offer(progressFrame(this.#parts.nextFrameId(), work, request.text));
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

  #find(reference: Reference): Delegation | undefined {
    const work = this.#parts.router.find(this.agent.namespace, reference.delegation_id);
    return work?.admission === reference.admission ? work : undefined;
  }
}
