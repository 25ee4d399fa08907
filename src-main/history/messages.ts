import type { RefusalKind } from '../base/refusal.ts';
import type { DelegationStatus } from '../plane/delegation.ts';
import type { ChangeRecord } from '../registry/change.ts';
import type { Run } from '../registry/kind.ts';
import type { TranscriptEntry } from '../sessions/transcript.ts';
import type { SessionRecord, SessionState } from '../sessions/view.ts';
import type { DelegationRow } from './delegation-row.ts';
import type { AttemptChange, RitualRun, RunQuery } from './ritual-run.ts';
import type { AgentHealth, RunPage, StoredDelegation } from './views.ts';

export interface Transcribed {
  readonly namespace: string;
  readonly entry: TranscriptEntry;
}

export interface Batch {
  readonly delegations: readonly DelegationRow[];
  readonly sessions: readonly SessionRecord[];
  readonly transcript: readonly Transcribed[];
  readonly changes: readonly ChangeRecord[];
  /** The namespaces in this batch whose content must stay off the disk. */
  readonly privateNamespaces: ReadonlySet<string>;
  /** The spellings to mask from now on; absent if they are unchanged. */
  readonly secrets?: readonly string[];
}

export interface DelegationQuery {
  /** Words and "phrases", all of which must be in its texts, names or calls, in any letter case. */
  readonly q?: string;
  /** The logical id or bare name of the agent that did the work. */
  readonly agent?: string;
  readonly status?: DelegationStatus;
  /** Bounds on when it was made, both included. */
  readonly since?: number;
  readonly until?: number;
  /** Gives only the start of each prompt, result and error. */
  readonly excerpts?: boolean;
  readonly limit: number;
  /** The id of the previous page's last delegation. */
  readonly before?: string;
  readonly session?: string;
  readonly rootId?: string;
  readonly idPrefix?: string;
}

export interface SessionQuery {
  readonly state?: SessionState;
  readonly thread?: string;
  readonly limit: number;
}

export interface TranscriptQuery {
  /** The last `seq` that the caller has; for a tree, the last cursor. */
  readonly after?: number;
  readonly limit: number;
}

export interface ChangeQuery {
  readonly registry?: string;
  readonly name?: string;
  readonly limit: number;
}

export interface RetentionLimits {
  readonly maxAgeMs: number;
  readonly maxBytes: number;
}

export interface Chores {
  readonly now: number;
  readonly limits?: RetentionLimits;
  /** The interrupted sessions that must stay. Until that is known, all do. */
  readonly offered?: ReadonlySet<string>;
  readonly index: boolean;
}

/** What the worker thread does. */
export interface Operations {
  /** Returns a notice for the person, if the database had to be set aside. */
  open(file: string, now: number): string | undefined;
  write(batch: Batch): void;
  delegation(id: string): StoredDelegation | undefined;
  delegations(query: DelegationQuery): Promise<StoredDelegation[]>;
  tree(id: string, query: TranscriptQuery): RunPage | undefined;
  session(id: string): SessionRecord | undefined;
  sessions(query: SessionQuery): SessionRecord[];
  lastSeq(session: string): number;
  transcript(session: string, query: TranscriptQuery): TranscriptEntry[];
  health(now: number, agent?: string): AgentHealth[];
  recentRuns(perAgent: number): Map<string, Run[]>;
  changes(query: ChangeQuery): ChangeRecord[];
  claimRun(run: RitualRun): boolean;
  releaseRun(id: string): void;
  saveRun(run: RitualRun): void;
  saveAttempts(run: string, changes: readonly AttemptChange[]): void;
  run(id: string): RitualRun | undefined;
  runs(query: RunQuery): RitualRun[];
  ritualStates(unit: string): Map<string, unknown>;
  saveRitualState(unit: string, name: string, state: unknown): void;
  /** Does one slice. True if more is left. */
  tidy(chores: Chores): boolean;
  close(): void;
}

export interface Request {
  readonly id: number;
  readonly operation: keyof Operations;
  readonly args: readonly unknown[];
}

export type WorkerReply =
  | { readonly id: number; readonly value: unknown }
  | { readonly id: number; readonly kind: RefusalKind; readonly failure: string };
