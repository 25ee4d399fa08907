import type { Spent } from '../gate/budget.ts';
import type { Approval, Hold } from '../gate/call.ts';
import type { Confinement } from '../plane/delegation.ts';
import type { GateLevel } from '../plane/member.ts';
import type { Usage } from './driver.ts';

export const MODES = ['run', 'session'] as const;
export type Mode = (typeof MODES)[number];

export type FinalState = 'completed' | 'failed' | 'cancelled';
export const SESSION_STATES = [
  'starting',
  'idle',
  'running',
  'pausing',
  'paused',
  'stepping',
  'waiting',
  'recovering',
  'interrupted',
  'completed',
  'failed',
  'cancelled',
] as const;
export type SessionState = (typeof SESSION_STATES)[number];

/** What history keeps of a session. Times are milliseconds since the epoch. */
export interface SessionRecord {
  readonly id: string;
  readonly namespace: string;
  /** The agent's bare name. */
  readonly agent: string;
  /** The agent runs elsewhere, so `cwd` is empty and the session cannot be resumed. */
  readonly guest?: boolean;
  /** Who gave the first turn. */
  readonly from: string;
  /** The start of the first prompt. */
  readonly title: string;
  readonly mode: Mode;
  readonly cwd: string;
  /** Set once it has started. */
  readonly thread?: string;
  readonly branch?: string;
  /** The nearest session above it in its tree. */
  readonly parent?: string;
  /** The rights in force: at most its parent's, unless the person raised them. */
  readonly approval: Approval;
  /** The rights of whoever gave it the work, which also cap a new attempt. */
  readonly ceiling?: Approval;
  readonly confinement?: Confinement;
  readonly state: SessionState;
  readonly gate: GateLevel;
  /** A sentence on what the gate does not stop, or on why it is weaker than usual. */
  readonly gateNote?: string;
  readonly payer?: string;
  readonly conversation?: string;
  /** The latest turn. */
  readonly delegation?: string;
  readonly turns: number;
  /** The calls that ran. */
  readonly calls: number;
  readonly usage: Usage;
  /** What its whole tree has used of its limits. */
  readonly spent?: Spent;
  /** The person's pause was on when it was last seen, and so is on if it is brought back. */
  readonly leftPaused?: boolean;
  /** Why the session, or else its latest turn, failed. */
  readonly error?: string;
  readonly createdAt: number;
  readonly endedAt?: number;
}

export interface SessionView extends SessionRecord {
  /** Whether it can still be controlled. */
  readonly live: boolean;
  /** The turns that wait. */
  readonly queue: readonly { readonly id: string; readonly prompt: string }[];
  /** In the order in which steps let them through. */
  readonly held: readonly Hold[];
  /** What the person asked for; `state` is what was observed. */
  readonly pauseRequested: boolean;
  /** Set while its processes are being ended: the state that it will then take. */
  readonly ending?: FinalState;
  /** Commands left running in the background, which keep it from being `paused`. */
  readonly background: readonly string[];
  /** The agents below it in its tree that keep it from being `paused`. */
  readonly stillRunning: readonly string[];
  /** What it waits for, where that is neither a pause nor an approval. */
  readonly waitsFor?: 'limit' | 'thread' | 'children' | 'rate-limit' | 'initiator';
  /** When it tries again after a rate limit. */
  readonly resumesAt?: number;
  /** The turn has been silent for a long time. */
  readonly stalled: boolean;
}

declare module '../base/bus.ts' {
  interface Events {
    /** Known secrets are already masked. */
    'session.changed': SessionView;
  }
}
