import type { Refusal } from '../base/refusal.ts';
import type { Delegation } from './delegation.ts';
import type { Role } from './identity.ts';

export type Labels = Readonly<Record<string, string>>;

/** What the gate can stop: every call, the calls that the agent asks about, or nothing. */
export type GateLevel = 'every-call' | 'asked-calls' | 'none';

/** How the router reaches an agent. Each kind of agent has one implementation. */
export interface Runtime {
  /** Set when work leaves over a wire, where it must carry a deadline. */
  readonly needsDeadline: boolean;
  /** A reason not to admit this work at all, such as a frame that would not fit. */
  objection?(delegation: Delegation): Refusal | undefined;
  /** Hands the work over; false if it could not be. Never ends it before returning. */
  start(delegation: Delegation): boolean;
  /** The work has ended without this agent's result, so the agent should stop. */
  abort(delegation: Delegation, reason: string): void;
}

export interface Profile {
  readonly namespace: string;
  readonly name: string;
  readonly type: Role;
  readonly kind: 'dial-in' | 'local' | 'remote' | 'linked';
  /** Of a linked agent: its kind on its own machine. */
  readonly farKind?: 'dial-in' | 'local' | 'remote';
  readonly instanceId: string;
  readonly labels: Labels;
  /** More values of the label `skill`: a target may name any one of them. */
  readonly skills?: readonly string[];
  readonly capacity: number;
  readonly gate: GateLevel;
  readonly description?: string;
}

/** One instance on the roster. Replicas of an identity are separate members with one `id`. */
export interface Member extends Profile {
  /** `namespace/name` */
  readonly id: string;
  /** Grows with each arrival, and so is unique. */
  readonly arrival: number;
  readonly runtime: Runtime;
  /** The work that takes up its capacity. Only the router changes it. */
  readonly serving: Set<Delegation>;
}

/** A Flotilla, here or linked, runs each piece of its work in a fresh session, within given rights. */
export function runsSessions({ kind, farKind }: Profile): boolean {
  return (farKind ?? kind) === 'local';
}

export type LeaveReason = 'disconnect' | 'lease_expired';

declare module '../base/bus.ts' {
  interface Events {
    'member.joined': Member;
    'member.changed': Member;
    'member.left': { readonly member: Member; readonly reason: LeaveReason };
  }
}
