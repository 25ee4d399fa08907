import type { Clock } from '../../base/clock.ts';
import { newId } from '../../base/ids.ts';
import type { EntryStatus, Run } from '../../registry/kind.ts';

const KEPT_RUNS = 5;
/** Calls may come by the thousand, and each announcement makes the Console read every row. */
const ANNOUNCE_AFTER_MS = 200;

/** What has been seen of one entry, across its instances. */
export class Health implements Disposable {
  readonly #clock: Clock;
  readonly #announce: () => void;
  #seen: EntryStatus = { reachability: 'unknown' };
  #doubt?: string;
  #announcement?: Disposable;

  constructor(clock: Clock, announce: () => void) {
    this.#clock = clock;
    this.#announce = announce;
  }

  get status(): EntryStatus {
    return { ...this.#seen, lastError: this.#seen.lastError ?? this.#doubt };
  }

  /** A fault of the entry itself, which shows for as long as it lasts. */
  doubt(doubt: string | undefined): void {
    this.#doubt = doubt;
    this.#update({});
  }

  reached(latencyMs: number): void {
    this.#update({ reachability: 'reachable', latencyMs: Math.round(latencyMs) });
  }

  lost(lastError: string): void {
    this.#update({ reachability: 'unreachable', latencyMs: undefined, lastError });
  }

  ran(run: Omit<Run, 'id' | 'at'> & { readonly durationMs: number }, error?: string): void {
    const durationMs = Math.round(run.durationMs);
    const newest = { ...run, id: newId(), at: this.#clock.now() - durationMs, durationMs };
    const runs = [newest, ...(this.#seen.runs ?? [])].slice(0, KEPT_RUNS);
    this.#update({ runs, lastError: error ?? this.#seen.lastError });
  }

  [Symbol.dispose](): void {
    this.#announcement?.[Symbol.dispose]();
  }

  #update(change: Partial<EntryStatus>): void {
    this.#seen = { ...this.#seen, ...change };
    this.#announcement ??= this.#clock.after(ANNOUNCE_AFTER_MS, () => {
      this.#announcement = undefined;
      this.#announce();
    });
  }
}
