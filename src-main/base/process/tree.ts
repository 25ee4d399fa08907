import { execFile, spawnSync, type ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import type { Clock } from '../clock.ts';
import type { Log } from '../log.ts';
import { within } from '../within.ts';
import { ProcessSet } from './process-set.ts';
import type { ProcessRow } from './table.ts';

/** How long the first process has to leave by itself once its input is closed. */
const EXIT_GRACE_MS = 500;
/** By its path, as Windows looks for a bare name in the current folder first. */
const TASKKILL = `${process.env.SystemRoot ?? 'C:\\Windows'}\\System32\\taskkill.exe`;
const NO_CONSOLE = { windowsHide: true };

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
  readonly #processes: ProcessSet;
  #stopping?: Promise<void>;
  #gone = false;

  constructor(origin: TreeOrigin, clock: Clock, log: Log) {
    const { child, tag, since } = origin;
    this.#processes = new ProcessSet(
      since,
      ({ group, tags }) => group === child.pid || tags.includes(tag),
    );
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
    return this.#gone ? [] : this.#processes.read();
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
    if (this.#needsTaskkill) spawnSync(TASKKILL, this.#taskkillArgs, NO_CONSOLE);
    this.#processes.killNow();
  }

  async #stop(): Promise<void> {
    // Look first: a parent that exits takes the link to its children with it.
    if (this.#firstRuns) await this.members();
    if (this.#needsTaskkill) {
      await new Promise((done) => execFile(TASKKILL, this.#taskkillArgs, NO_CONSOLE, done));
    }
    this.stdin.end();
    await within(this.#clock, EXIT_GRACE_MS, this.exited);
    await this.#processes.end(this.#clock);
  }

  get #firstRuns(): boolean {
    const { exitCode, signalCode } = this.#origin.child;
    return exitCode === null && signalCode === null;
  }

  get #needsTaskkill(): boolean {
    return process.platform === 'win32' && this.#firstRuns;
  }

  get #taskkillArgs(): string[] {
    return ['/T', '/F', '/PID', String(this.#origin.child.pid)];
  }
}
