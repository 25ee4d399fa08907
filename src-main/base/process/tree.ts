import { execFile, spawnSync, type ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Clock } from '../clock.ts';
import type { Log } from '../log.ts';
import { processTable, type ProcessRow } from './table.ts';
import { within } from './within.ts';

/** How long the first process has to leave by itself once its input is closed. */
const EXIT_GRACE_MS = 500;
const TERM_GRACE_MS = 500;
/** Only a process of another user, or one stuck in the kernel, outlasts this. */
const KILL_PATIENCE_MS = 2500;
const POLL_MS = 20;

export interface TreeOrigin {
  readonly child: ChildProcessWithoutNullStreams;
  readonly tag: string;
  /** Just before the first process was born, on the process table's clock. */
  readonly since: number;
}

/** A process and all that descends from it. */
export class ProcessTree {
  readonly stdin: Writable;
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** How the first process ended: its exit code, or the signal that killed it. */
  readonly exited: Promise<number | string>;

  readonly #origin: TreeOrigin;
  readonly #clock: Clock;
  readonly #log: Log;
  /** Birth times by pid at the last look, so that an orphan with no mark is still known. */
  #known = new Map<number, number>();
  #stopping?: Promise<void>;
  #gone = false;

  constructor(origin: TreeOrigin, clock: Clock, log: Log) {
    const { child } = origin;
    this.#origin = origin;
    this.#clock = clock;
    this.#log = log;
    this.stdin = child.stdin;
    this.stdout = child.stdout;
    this.stderr = child.stderr;
    // A broken pipe only repeats what `exited` says.
    child.stdin.on('error', () => undefined);
    this.exited = new Promise((resolve) => {
      child.once('exit', (code, signal) => {
        resolve(code ?? String(signal));
      });
    });
  }

  async members(): Promise<ProcessRow[]> {
    // Once the tree is gone, its numbers may be given to strangers.
    return this.#gone ? [] : this.#select(await processTable.read(this.#origin.since));
  }

  /** Closes the input, then asks, then kills. Resolves when nothing is left; never rejects. */
  stop(): Promise<void> {
    this.#stopping ??= this.#stop()
      .catch((error: unknown) => {
        this.#log.error({ err: error }, 'Could not end every process of a tree');
        this.#origin.child.kill('SIGKILL');
      })
      .finally(() => (this.#gone = true));
    return this.#stopping;
  }

  /** The last resort, for when Flotilla exits and nothing can be awaited. */
  killNow(): void {
    if (this.#gone) return;
    if (this.#needsTaskkill) spawnSync('taskkill', this.#taskkillArgs, { windowsHide: true });
    // Stopped processes cannot fork, so the second look misses none.
    for (const signal of ['SIGSTOP', 'SIGKILL'] as const) {
      signalAll(this.#select(processTable.readSync(this.#origin.since)), signal);
    }
  }

  async #stop(): Promise<void> {
    // Look first: a parent that exits takes the link to its children with it.
    await this.members();
    if (this.#needsTaskkill) {
      await new Promise((done) => execFile('taskkill', this.#taskkillArgs, done));
    }
    this.stdin.end();
    await within(this.#clock, EXIT_GRACE_MS, this.exited);
    signalAll(await this.members(), 'SIGTERM');
    if (await this.#emptiesWithin(TERM_GRACE_MS)) return;
    if (await this.#emptiesWithin(KILL_PATIENCE_MS, 'SIGKILL')) return;
    throw new Error(`Some outlived SIGKILL by ${KILL_PATIENCE_MS} ms`);
  }

  async #emptiesWithin(milliseconds: number, signal?: NodeJS.Signals): Promise<boolean> {
    const deadline = this.#clock.monotonic() + milliseconds;
    let emptyLooks = 0;
    do {
      const members = await this.members();
      if (signal) signalAll(members, signal);
      // A process that forks and exits during one look hides from it.
      emptyLooks = members.length === 0 ? emptyLooks + 1 : 0;
      if (emptyLooks === 2) return true;
      if (emptyLooks === 0) await sleep(POLL_MS);
    } while (emptyLooks > 0 || this.#clock.monotonic() < deadline);
    return false;
  }

  #select(table: readonly ProcessRow[]): ProcessRow[] {
    const { child, tag } = this.#origin;
    const members = new Set(
      table.filter(
        ({ pid, group, bornAt, tags }) =>
          group === child.pid || tags.includes(tag) || this.#known.get(pid) === bornAt,
      ),
    );
    const children = Map.groupBy(table, ({ parent }) => parent);
    // A set's iteration reaches what is added on the way.
    for (const { pid } of members) children.get(pid)?.forEach((row) => members.add(row));
    this.#known = new Map(members.values().map(({ pid, bornAt }) => [pid, bornAt]));
    return [...members];
  }

  get #needsTaskkill(): boolean {
    const { exitCode, signalCode } = this.#origin.child;
    return process.platform === 'win32' && exitCode === null && signalCode === null;
  }

  get #taskkillArgs(): string[] {
    return ['/T', '/F', '/PID', String(this.#origin.child.pid)];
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
