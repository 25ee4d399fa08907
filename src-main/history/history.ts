import { setImmediate } from 'node:timers/promises';
import type { Bus } from '../base/bus.ts';
import type { Clock } from '../base/clock.ts';
import type { Log } from '../base/log.ts';
import type { Mask } from '../base/mask.ts';
import { messageOf, Refusal } from '../base/refusal.ts';
import { Serial } from '../base/serial.ts';
import type { ChangeRecord } from '../registry/change.ts';
import type { Run } from '../registry/kind.ts';
import type { TranscriptEntry } from '../sessions/transcript.ts';
import type { SessionRecord } from '../sessions/view.ts';
import { Backlog, MAX_BACKLOG_MIB } from './backlog.ts';
import type {
  ChangeQuery,
  DelegationQuery,
  RetentionLimits,
  Operations,
  SessionQuery,
  TranscriptQuery,
} from './messages.ts';
import type { RitualStore } from './ritual-run.ts';
import { ritualStoreOn } from './ritual-store.ts';
import { Upkeep } from './upkeep.ts';
import type { AgentHealth, RunPage, StoredDelegation } from './views.ts';
import { WorkerClient, type ResultOf } from './worker-client.ts';

export type { DelegationQuery } from './messages.ts';

const BATCH_MS = 25;
const RETRY_MS = 1000;

export interface HistoryParts {
  readonly file: string;
  readonly bus: Bus;
  readonly clock: Clock;
  readonly mask: Mask;
  readonly log: Log;
  /** Whether a namespace's content must stay off the disk. */
  readonly isPrivate: (namespace: string) => boolean;
  /** Without them, nothing is removed. */
  readonly limits?: () => RetentionLimits;
}

/** Records what the bus announces. A read sees everything that was announced before it. */
export class History implements AsyncDisposable {
  readonly rituals: RitualStore;
  readonly #parts: HistoryParts;
  readonly #worker: WorkerClient;
  readonly #subscriptions = new DisposableStack();
  readonly #writes = new Serial();
  readonly #upkeep: Upkeep;
  #backlog = new Backlog();
  #timer?: Disposable;
  /** The write that has not taken the backlog yet, which every flush until then shares. */
  #nextWrite?: Promise<void>;
  #secretsSent?: readonly string[];
  #failure?: string;
  /** Something was lost; this stays said until Flotilla restarts. */
  #loss?: string;
  #dropped = 0;
  #offered?: ReadonlySet<string>;

  private constructor(parts: HistoryParts, worker: WorkerClient) {
    this.#parts = parts;
    this.#worker = worker;
    this.rituals = ritualStoreOn(worker, parts.mask);
    const { bus, clock } = parts;
    this.#upkeep = this.#subscriptions.use(new Upkeep(clock, (calm) => this.#tryTidy(calm)));
    for (const name of ['delegation.queued', 'delegation.started', 'delegation.ended'] as const) {
      this.#subscriptions.use(
        bus.on(name, (work) => {
          this.#dueBacklog().addDelegation(work);
        }),
      );
    }
    this.#subscriptions.use(
      bus.on('session.changed', (view) => {
        this.#dueBacklog().addSession(view);
      }),
    );
    this.#subscriptions.use(
      bus.on('session.transcribed', (event) => {
        this.#dueBacklog().addTranscribed(event);
      }),
    );
    this.#subscriptions.use(
      bus.on('configuration.changed', (change) => this.#dueBacklog().addChange(change)),
    );
  }

  /** Work that the last run left unfinished reads `interrupted` from here on. */
  static async open(parts: HistoryParts, worker = new WorkerClient()): Promise<History> {
    try {
      const notice = await worker.call('open', parts.file, parts.clock.now());
      const history = new History(parts, worker);
      history.#report(undefined, notice);
      return history;
    } catch (error) {
      await worker[Symbol.asyncDispose]();
      if (error instanceof Refusal && error.kind !== 'unavailable') throw error;
      throw new Refusal('unavailable', `Cannot open ${parts.file}: ${messageOf(error)}`);
    }
  }

  /** What the person should know: that writing fails, or else that something was lost. */
  get problem(): string | undefined {
    return this.#failure ?? this.#loss;
  }

  /** Resolves once everything announced so far is committed. */
  flush(): Promise<void> {
    return (this.#nextWrite ??= this.#writes.run(async () => {
      // A session announces itself at the end of the tick, and must be stored with its first turn.
      await setImmediate();
      await this.#write();
    }));
  }

  delegation(id: string): Promise<StoredDelegation | undefined> {
    return this.#read('delegation', id);
  }

  /** Newest first. */
  delegations(query: DelegationQuery): Promise<StoredDelegation[]> {
    return this.#read('delegations', query);
  }

  /** The whole tree that a delegation is in. */
  tree(id: string, query: TranscriptQuery): Promise<RunPage | undefined> {
    return this.#read('tree', id, query);
  }

  session(id: string): Promise<SessionRecord | undefined> {
    return this.#read('session', id);
  }

  /** Newest first. */
  sessions(query: SessionQuery): Promise<SessionRecord[]> {
    return this.#read('sessions', query);
  }

  /** Oldest first. */
  transcript(session: string, query: TranscriptQuery): Promise<TranscriptEntry[]> {
    return this.#read('transcript', session, query);
  }

  /** Where a session's transcript ends; 0 if it has none. */
  lastSeq(session: string): Promise<number> {
    return this.#read('lastSeq', session);
  }

  /** Of each agent that ended work in the last week, or of one, by its logical id or name. */
  health(agent?: string): Promise<AgentHealth[]> {
    return this.#read('health', this.#parts.clock.now(), agent);
  }

  /** Each agent's latest delegations, newest first, by its logical id. */
  recentRuns(perAgent: number): Promise<Map<string, Run[]>> {
    return this.#read('recentRuns', perAgent);
  }

  /** Changes to the registries and the settings, newest first. */
  changes(query: ChangeQuery): Promise<ChangeRecord[]> {
    return this.#read('changes', query);
  }

  /** One slice of retention and indexing, which also run by themselves. True if more is left. */
  tidy({ index = true } = {}): Promise<boolean> {
    const { clock, limits } = this.#parts;
    return this.#read('tidy', {
      now: clock.now(),
      limits: limits?.(),
      offered: this.#offered,
      index,
    });
  }

  /** Of the interrupted sessions, retention spares only these from now on. */
  spareOnly(offered: ReadonlySet<string>): void {
    this.#offered = offered;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#subscriptions.dispose();
    await this.#tryFlush();
    this.#cancelTimer();
    // A worker that has failed has no database left to close.
    await this.#worker.call('close').catch(() => undefined);
    await this.#worker[Symbol.asyncDispose]();
  }

  /** While writing fails, a read gives what is stored, and does not wait for another attempt. */
  async #read<Name extends keyof Operations>(
    operation: Name,
    ...args: Parameters<Operations[Name]>
  ): Promise<ResultOf<Name>> {
    if (this.#failure === undefined) await this.#tryFlush();
    return this.#worker.call(operation, ...args);
  }

  /** The backlog, with its write scheduled. */
  #dueBacklog(): Backlog {
    this.#timer ??= this.#flushAfter(BATCH_MS);
    return this.#backlog;
  }

  #flushAfter(milliseconds: number): Disposable {
    return this.#parts.clock.after(milliseconds, () => void this.#tryFlush());
  }

  /** For callers that go on regardless: the failure is already reported as the problem. */
  #tryFlush(): Promise<void> {
    return this.flush().catch(() => undefined);
  }

  /** Chores can wait: what stops them also stops writing, and that is reported. */
  #tryTidy(calm: boolean): Promise<boolean> {
    return this.tidy({ index: calm }).catch(() => false);
  }

  #cancelTimer(): void {
    this.#timer?.[Symbol.dispose]();
    this.#timer = undefined;
  }

  async #write(): Promise<void> {
    const { file, mask, isPrivate } = this.#parts;
    this.#nextWrite = undefined;
    this.#cancelTimer();
    const backlog = this.#backlog;
    if (backlog.size === 0) return;
    this.#backlog = new Backlog();

    try {
      const secrets = mask.forms === this.#secretsSent ? undefined : mask.forms;
      const batch = backlog.toBatch(isPrivate);
      this.#upkeep.wrote(backlog.size);
      await this.#worker.call('write', { ...batch, secrets });
      this.#secretsSent = secrets ?? this.#secretsSent;
    } catch (error) {
      this.#backlog = backlog.absorb(this.#backlog);
      this.#cancelTimer();
      this.#timer = this.#flushAfter(RETRY_MS);
      const failure = `History cannot be written to ${file}: ${messageOf(error)}`;
      this.#report(failure, this.#loss);
      throw new Refusal('unavailable', failure);
    }

    if (backlog.dropped === 0) {
      this.#report(undefined, this.#loss);
      return;
    }
    this.#dropped += backlog.dropped;
    const loss = `History missed ${this.#dropped} changes: its backlog reached ${MAX_BACKLOG_MIB} MiB.`;
    this.#report(undefined, loss);
    throw new Refusal('unavailable', loss);
  }

  #report(failure: string | undefined, loss: string | undefined): void {
    const before = this.problem;
    this.#failure = failure;
    this.#loss = loss;
    if (this.problem === before) return;
    if (this.problem === undefined) this.#parts.log.info('History is being written again.');
    else this.#parts.log.error(this.problem);
    this.#parts.bus.emit('history.changed', undefined);
  }
}

declare module '../base/bus.ts' {
  interface Events {
    /** {@link History.problem} has changed. */
    'history.changed': undefined;
  }
}
