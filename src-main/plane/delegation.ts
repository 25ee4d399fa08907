import type { Refusal } from '../base/refusal.ts';
import type { Labels, Member } from './member.ts';

export const ENDINGS = [
  'completed',
  'failed',
  'timeout',
  'cancelled',
  'target_disconnected',
] as const;
export type Ending = (typeof ENDINGS)[number];
/** `interrupted`: Flotilla quit or was killed before the work ended. */
export const STATUSES = ['queued', 'running', ...ENDINGS, 'interrupted'] as const;
export type DelegationStatus = (typeof STATUSES)[number];

/** Valid with exactly one of the two. */
export interface Target {
  readonly name?: string;
  readonly labels?: Labels;
}

/** What an agent reports of its work. */
export interface Report {
  readonly status: Ending;
  readonly result?: string;
  readonly error?: string;
}

/**
 * - `reported`: the agent gave its report.
 * - `withdrawn`: the initiator cancelled. `stopped`: somebody else did.
 * - `unroutable`: the work could not be handed over.
 */
export type Cause =
  | 'reported'
  | 'withdrawn'
  | 'stopped'
  | 'deadline'
  | 'target-lost'
  | 'initiator-lost'
  | 'unroutable'
  | 'shutdown';

/** For every cause but `reported`, `error` holds the reason. */
export interface Outcome extends Report {
  readonly cause: Cause;
  /** Who ended it, where that was not the agent. */
  readonly by?: string;
}

export interface Initiator {
  /** A logical id, or the name of something that is no agent, such as `operator`. */
  readonly id: string;
  /** Absent for an initiator that is no agent, which costs no depth. */
  readonly agent?: Pick<Member, 'type'> & Partial<Pick<Member, 'serving'>>;
  /** Called once for each of its delegations, after `delegation.ended`. */
  ended?(delegation: EndedDelegation): void;
}

/** Bounds on untrusted work. They hold for all that it delegates, and for a session's whole life. */
export interface Confinement {
  readonly folder: string;
  /** With `ask`, each call that does more than read waits for the person. */
  readonly approval: 'read-only' | 'ask';
}

/** How the work should be done. The router only carries it, and the layers above add to it. */
export interface Brief {
  /** The time that the work may take, not counting the time that it is held. */
  readonly budgetSecs?: number;
  /** No agent outside the gate may take it, even one that arrives while it is queued. */
  readonly localOnly?: boolean;
  /** Only a local agent whose gate stops every call may take it. */
  readonly confinement?: Confinement;
}

export interface DelegationRequest {
  readonly initiator: Initiator;
  readonly namespace: string;
  readonly target: Target;
  readonly prompt: string;
  /** The initiator's own name for the work: the wire's `delegation_id`. */
  readonly alias?: string;
  /** For initiators in this process. Over the wire, a parent is claimed by alias and token. */
  readonly parent?: Delegation;
  /** For work from a linked machine: what is above it there, in place of a parent. */
  readonly above?: Pick<Delegation, 'chain' | 'depth'>;
  readonly parentAlias?: string;
  readonly parentAdmission?: number;
  /** Wall time in milliseconds. */
  readonly deadline?: number;
  /** Makes the work a turn of this session. A session's turns run one at a time, in order. */
  readonly session?: string;
  readonly brief?: Brief;
  /** It stays in the queue until `Router.release`. */
  readonly withheld?: boolean;
}

/** Changed in place by the router alone; a listener that wants this moment's state copies it. */
export interface Delegation {
  readonly id: string;
  /** Unique among the live delegations of its namespace. The id, unless the initiator chose. */
  readonly alias: string;
  readonly namespace: string;
  readonly initiator: Initiator;
  readonly target: Target;
  readonly prompt: string;
  readonly brief?: Brief;
  readonly parent?: Delegation;
  /** The id of the first delegation of its tree; its own, for a root. */
  readonly rootId: string;
  /** The initiators from the root down to its own. */
  readonly chain: readonly string[];
  readonly depth: number;
  readonly createdAt: number;
  admission: number;
  /** The logical id of the agent that does the work; while queued, of one that could. */
  to: string;
  status: DelegationStatus;
  member?: Member;
  session?: string;
  deadline?: number;
  /** Its deadline on the clock that never jumps, from when it started. */
  timeUpAt?: number;
  startedAt?: number;
  endedAt?: number;
  outcome?: Outcome;
}

export interface EndedDelegation extends Delegation {
  endedAt: number;
  outcome: Outcome;
}

/** A delegation as plain data, for history and the API. Times are milliseconds since the epoch. */
export interface DelegationRecord {
  readonly id: string;
  readonly alias: string;
  readonly namespace: string;
  readonly from: string;
  readonly to: string;
  readonly status: DelegationStatus;
  readonly prompt: string;
  readonly result?: string;
  readonly error?: string;
  readonly parentId?: string;
  readonly rootId: string;
  readonly session?: string;
  readonly createdAt: number;
  readonly startedAt?: number;
  readonly endedAt?: number;
}

/** Its parent first, and the root last. */
export function* ancestorsOf({ parent }: Delegation): Generator<Delegation> {
  for (let ancestor = parent; ancestor; ancestor = ancestor.parent) yield ancestor;
}

export function recordOf(delegation: Delegation): DelegationRecord {
  return {
    id: delegation.id,
    alias: delegation.alias,
    namespace: delegation.namespace,
    from: delegation.initiator.id,
    to: delegation.to,
    status: delegation.status,
    prompt: delegation.prompt,
    result: delegation.outcome?.result,
    error: delegation.outcome?.error,
    parentId: delegation.parent?.id,
    rootId: delegation.rootId,
    session: delegation.session,
    createdAt: delegation.createdAt,
    startedAt: delegation.startedAt,
    endedAt: delegation.endedAt,
  };
}

declare module '../base/bus.ts' {
  interface Events {
    /** Work that does not wait its turn skips this one. */
    'delegation.queued': Delegation;
    'delegation.started': Delegation;
    /** Exactly once for each delegation. `startedAt` is absent if it never left the queue. */
    'delegation.ended': EndedDelegation;
    'delegation.refused': { readonly request: DelegationRequest; readonly refusal: Refusal };
  }
}
