import type { Bus } from '../base/bus.ts';
import type { Log } from '../base/log.ts';
import type { AttemptChange, RitualRun, RitualStore } from '../history/ritual-run.ts';
import type { Run } from '../registry/kind.ts';

const RECENT_PER_ENTRY = 5;
const RECENT_AT_START = 2000;

export interface RunLogParts {
  readonly bus: Bus;
  readonly log: Log;
  readonly history: { readonly rituals: RitualStore };
}

/** One registry's runs: all of them in history, and the latest of each entry at hand. */
export class RunLog {
  /** Resolves when the runs from before this start are at hand. */
  readonly loaded: Promise<void>;
  readonly #parts: RunLogParts;
  readonly #unit: string;
  readonly #recent = new Map<string, RitualRun[]>();

  constructor(parts: RunLogParts, unit: string) {
    this.#parts = parts;
    this.#unit = unit;
    this.loaded = parts.history.rituals.runs({ unit, limit: RECENT_AT_START }).then(
      (runs) => runs.reverse().forEach((run) => this.#keep(run)),
      (error: unknown) => parts.log.warn({ err: error }, `cannot read the runs of ${unit}`),
    );
  }

  /** True for the one caller that may carry the run out. Rejects if that cannot be stored. */
  async claim(run: RitualRun): Promise<boolean> {
    const won = await this.#parts.history.rituals.claimRun(run);
    if (won) this.#announce(run);
    return won;
  }

  /** For a claimed run that started no work. It leaves no trace, and its key is free again. */
  async release(run: RitualRun): Promise<void> {
    await this.#parts.history.rituals.releaseRun(run.id);
    this.#recent.set(run.name, this.#othersThan(run));
    this.#parts.bus.emit('registry.status', { unit: this.#unit });
  }

  save(run: RitualRun): Promise<boolean> {
    this.#announce(run);
    return this.#succeeds(this.#parts.history.rituals.saveRun(run), run.id);
  }

  saveAttempts(id: string, changes: readonly AttemptChange[]): Promise<boolean> {
    this.#parts.bus.emit('registry.status', { unit: this.#unit });
    return this.#succeeds(this.#parts.history.rituals.saveAttempts(id, changes), id);
  }

  /** For the entry's row in the Console. */
  recent(name: string): Run[] {
    return (this.#recent.get(name) ?? []).map(({ id, status, at, endedAt, note, session }) => ({
      id,
      status,
      at,
      durationMs: endedAt && endedAt - at,
      title: note,
      session,
    }));
  }

  /** Never rejects: the work has happened, and history reports its own failures. */
  async #succeeds(saving: Promise<void>, id: string): Promise<boolean> {
    try {
      await saving;
      return true;
    } catch (error) {
      this.#parts.log.warn({ err: error }, `cannot store run ${id} of ${this.#unit}`);
      return false;
    }
  }

  #announce(run: RitualRun): void {
    this.#keep(run);
    this.#parts.bus.emit('registry.status', { unit: this.#unit });
  }

  #keep(run: RitualRun): void {
    const newestFirst = [run, ...this.#othersThan(run)].sort((a, b) => (a.id < b.id ? 1 : -1));
    this.#recent.set(run.name, newestFirst.slice(0, RECENT_PER_ENTRY));
  }

  #othersThan(run: RitualRun): RitualRun[] {
    return (this.#recent.get(run.name) ?? []).filter(({ id }) => id !== run.id);
  }
}
