import type { RitualRun } from '../../history/ritual-run.ts';
import type { RunLog } from '../run-log.ts';

/** Stores a run as it goes. Its record is stored whole, so changes that come together share a write. */
export class Recorder {
  readonly #runs: RunLog;
  readonly #current: () => RitualRun;
  #writing?: Promise<void>;
  #stale = false;

  constructor(runs: RunLog, current: () => RitualRun) {
    this.#runs = runs;
    this.#current = current;
  }

  /** Ahead of whatever history is given next. */
  now(): Promise<void> {
    this.#stale = false;
    return this.#runs.save(this.#current());
  }

  soon(): void {
    this.#stale = true;
    this.#writing ??= this.#catchUp();
  }

  async end(ending: Pick<RitualRun, 'status' | 'endedAt'>): Promise<void> {
    await this.#writing;
    await this.#runs.save({ ...this.#current(), ...ending });
  }

  async #catchUp(): Promise<void> {
    while (this.#stale) await this.now();
    this.#writing = undefined;
  }
}
