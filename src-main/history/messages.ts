import type { RefusalKind } from '../base/refusal.ts';
import type { DelegationRecord, DelegationStatus } from '../plane/delegation.ts';
import type { ChangeRecord } from '../registry/change.ts';
import type { Run } from '../registry/kind.ts';
import type { TranscriptEntry } from '../sessions/transcript.ts';
import type { SessionRecord } from '../sessions/view.ts';
import type { RitualRun, RunQuery } from './ritual-run.ts';

/** A delegation in column order. A tuple crosses threads in much less time than an object. */
export type DelegationRow = [
  id: string,
  alias: string,
  namespace: string,
  from: string,
  to: string,
  status: DelegationStatus,
  parentId: string | null,
  rootId: string,
  session: string | null,
  createdAt: number,
  startedAt: number | null,
  endedAt: number | null,
  /** Why Flotilla itself ended it. Unlike the three that follow, this is not content. */
  reason: string | null,
  prompt: string,
  result: string | null,
  error: string | null,
];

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
  /** Literal text to find in any letter case, in an id, a name, a prompt, a result or an error. */
  readonly q?: string;
  readonly limit: number;
  /** The id of the previous page's last delegation. */
  readonly before?: string;
  readonly session?: string;
  readonly rootId?: string;
}

export interface TranscriptQuery {
  /** The last `seq` that the caller has. */
  readonly after?: number;
  readonly limit: number;
}

export interface ChangeQuery {
  readonly registry?: string;
  readonly name?: string;
  readonly limit: number;
}

export interface AgentHealth {
  /** The logical id. */
  readonly agent: string;
  readonly counts: Partial<Record<DelegationStatus, number>>;
}

/** What the worker thread does. */
export interface Operations {
  /** Returns a notice for the person, if the database had to be set aside. */
  open(file: string, now: number): string | undefined;
  write(batch: Batch): void;
  delegation(id: string): DelegationRecord | undefined;
  delegations(query: DelegationQuery): Promise<DelegationRecord[]>;
  session(id: string): SessionRecord | undefined;
  sessions(limit: number): SessionRecord[];
  lastSeq(session: string): number;
  transcript(session: string, query: TranscriptQuery): TranscriptEntry[];
  health(since: number): AgentHealth[];
  recentRuns(perAgent: number): Map<string, Run[]>;
  changes(query: ChangeQuery): ChangeRecord[];
  claimRun(run: RitualRun): boolean;
  saveRun(run: RitualRun): void;
  run(id: string): RitualRun | undefined;
  runs(query: RunQuery): RitualRun[];
  ritualStates(unit: string): Map<string, unknown>;
  saveRitualState(unit: string, name: string, state: unknown): void;
  close(): void;
}

export interface Request {
  readonly id: number;
  readonly operation: keyof Operations;
  readonly args: readonly unknown[];
}

export type Reply =
  | { readonly id: number; readonly value: unknown }
  | { readonly id: number; readonly kind: RefusalKind; readonly failure: string };
