import type { DelegationStatus } from '../plane/delegation.ts';

export type RunStatus = DelegationStatus | 'skipped' | 'missed';
export type StepStatus = DelegationStatus | 'pending' | 'skipped';

/** One delegation of a step. A step with `each` has one for each item. */
export interface StepAttempt {
  readonly status: StepStatus;
  readonly delegation?: string;
  readonly session?: string;
  /** Why Flotilla could not start it. */
  readonly note?: string;
}

/** What became of one attempt, by the places of its step and its item. */
export interface AttemptChange {
  readonly step: number;
  readonly item: number;
  readonly attempt: StepAttempt;
}

export interface StepRecord {
  readonly id: string;
  readonly needs: readonly string[];
  readonly target: string;
  readonly attempts: readonly StepAttempt[];
}

/**
 * One occasion of a schedule, workflow or channel. It holds no prompt or result, only the ids of
 * the delegations that do, so what is private there stays private.
 */
export interface RitualRun {
  readonly id: string;
  readonly unit: string;
  readonly name: string;
  /** What makes it happen once only, such as a slot's time or a delivery's id. */
  readonly key: string;
  readonly status: RunStatus;
  readonly at: number;
  readonly endedAt?: number;
  /** In Flotilla's words: why it was skipped, missed or refused. */
  readonly note?: string;
  readonly delegation?: string;
  readonly session?: string;
  readonly steps?: readonly StepRecord[];
}

export interface RunQuery {
  readonly unit: string;
  readonly name?: string;
  readonly key?: string;
  readonly limit: number;
}

/** The durable memory of rituals. Calls are carried out in order, each in a commit of its own. */
export interface RitualStore {
  /** False, and nothing is stored, if a run with this unit, name and key exists. */
  claimRun(run: RitualRun): Promise<boolean>;
  /** Undoes a claim whose work never started, so that its key can be claimed again. */
  releaseRun(id: string): Promise<void>;
  saveRun(run: RitualRun): Promise<void>;
  /** Changes a stored run, at a cost that does not grow with it. */
  saveAttempts(run: string, changes: readonly AttemptChange[]): Promise<void>;
  run(id: string): Promise<RitualRun | undefined>;
  /** Newest first. */
  runs(query: RunQuery): Promise<RitualRun[]>;
  /** What each entry of a registry has asked to have remembered, by name. */
  ritualStates(unit: string): Promise<Map<string, unknown>>;
  /** `undefined` forgets it. */
  saveRitualState(unit: string, name: string, state: unknown): Promise<void>;
}
