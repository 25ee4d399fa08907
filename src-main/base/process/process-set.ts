import { setTimeout as sleep } from 'node:timers/promises';
import type { Clock } from '../clock.ts';
import { processTable, type ProcessRow } from './table.ts';

const TERM_GRACE_MS = 500;
/** Only a process of another user, or one stuck in the kernel, outlasts this. */
const KILL_PATIENCE_MS = 2500;
const POLL_MS = 20;

/** The processes that pass a test, and all that descend from them. */
export class ProcessSet {
  readonly #since: number;
  readonly #belongs: (row: ProcessRow) => boolean;
  /** Birth times by pid at the last look, so that an orphan with no mark is still known. */
  #known = new Map<number, number>();

  /** None was born before `since`, on the process table's clock. */
  constructor(since: number, belongs: (row: ProcessRow) => boolean) {
    this.#since = since;
    this.#belongs = belongs;
  }

  async read(): Promise<ProcessRow[]> {
    return this.among(await processTable.read(this.#since));
  }

  among(table: readonly ProcessRow[]): ProcessRow[] {
    const found = new Set(
      table.filter((row) => this.#belongs(row) || this.#known.get(row.pid) === row.bornAt),
    );
    const children = Map.groupBy(table, ({ parent }) => parent);
    // A set's iteration reaches what is added on the way.
    for (const { pid } of found) children.get(pid)?.forEach((row) => found.add(row));
    this.#known = new Map(found.values().map(({ pid, bornAt }) => [pid, bornAt]));
    return [...found];
  }

  /** Asks, then kills. Resolves when nothing is left. */
  async end(clock: Clock): Promise<void> {
    const rows = await this.#look();
    if (rows.length === 0) return;
    signalAll(rows, 'SIGTERM');
    if (await this.#emptiesWithin(clock, TERM_GRACE_MS)) return;
    if (await this.#emptiesWithin(clock, KILL_PATIENCE_MS, 'SIGKILL')) return;
    throw new Error(`Some outlived SIGKILL by ${KILL_PATIENCE_MS} ms`);
  }

  killNow(): void {
    // Stopped processes cannot fork, so the second look misses none.
    for (const signal of ['SIGSTOP', 'SIGKILL'] as const) {
      signalAll(this.among(processTable.readSync(this.#since)), signal);
    }
  }

  async #emptiesWithin(clock: Clock, patience: number, signal?: NodeJS.Signals): Promise<boolean> {
    const deadline = clock.monotonic() + patience;
    do {
      const rows = await this.#look();
      if (rows.length === 0) return true;
      if (signal) signalAll(rows, signal);
      await sleep(POLL_MS);
    } while (clock.monotonic() < deadline);
    return false;
  }

  /** A process that forks and exits during one reading hides from it, so "none" takes two. */
  async #look(): Promise<ProcessRow[]> {
    const rows = await this.read();
    return rows.length > 0 ? rows : this.read();
  }
}

function signalAll(rows: readonly ProcessRow[], signal: NodeJS.Signals): void {
  for (const { pid } of rows) {
    try {
      process.kill(pid, signal);
    } catch {
      // It has gone by itself, or the next look finds it again.
    }
  }
}
