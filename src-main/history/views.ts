import type { Brief, DelegationRecord, DelegationStatus } from '../plane/delegation.ts';
import type { Usage } from '../sessions/driver.ts';
import type { TranscriptEntry } from '../sessions/transcript.ts';
import type { SessionRecord } from '../sessions/view.ts';
import type { Thread } from '../threads/thread.ts';

/** The bounds and the place that work was given with. */
export interface Terms extends Pick<Brief, 'confinement' | 'ceiling' | 'cwd' | 'thread'> {
  readonly parentThread?: Pick<Thread, 'id' | 'folder'>;
}

export interface StoredDelegation extends DelegationRecord {
  /** What its agent reported for this turn. A figure that is absent is unknown. */
  readonly usage?: Usage;
  /** Work that never left the queue has no session to tell these. */
  readonly terms?: Terms;
  /** In a search: the text around the first match, which may be in a command or a path. */
  readonly match?: string;
}

export interface DelegationPage {
  readonly items: StoredDelegation[];
  /** The `before` of the next page; absent on the last. */
  readonly next?: string;
}

/** A delegation's whole tree, with a page of what happened in it. */
export interface RunPage {
  readonly rootId: string;
  /** Oldest first, so the root leads. */
  readonly delegations: readonly StoredDelegation[];
  readonly sessions: readonly SessionRecord[];
  /** Of all its sessions, in the order in which they happened. */
  readonly entries: readonly TranscriptEntry[];
  /** The `after` of the next read, which also follows a live run. */
  readonly cursor: number;
  readonly more: boolean;
}

export type HealthWindow = 'hour' | 'day' | 'week';

/** Of the delegations that ended in some stretch of time. `null` means unknown. */
export interface HealthFigures {
  readonly ended: number;
  readonly completed: number;
  /** Failed, timed out or lost its agent. */
  readonly failed: number;
  /** From 0 to 1. Work that was cancelled or interrupted counts neither way. */
  readonly successRate: number | null;
  readonly medianMs: number | null;
  readonly p95Ms: number | null;
  readonly tokens: number | null;
  readonly costUsd: number | null;
  /** How many of `ended` reported a cost. If fewer, `costUsd` is only a lower bound. */
  readonly costed: number;
}

export interface WindowHealth extends HealthFigures {
  readonly since: number;
  readonly stepMs: number;
  /** Oldest first. `at` is where a step begins; a step in which nothing ended is left out. */
  readonly series: readonly (HealthFigures & { readonly at: number })[];
}

export interface Failure {
  /** The delegation. */
  readonly id: string;
  readonly at: number;
  readonly status: DelegationStatus;
  readonly cause: string;
  readonly session?: string;
}

export interface AgentHealth extends Record<HealthWindow, WindowHealth> {
  /** The logical id. */
  readonly agent: string;
  /** The latest of the week, newest first. */
  readonly failures: readonly Failure[];
}
