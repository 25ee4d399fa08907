import type { AttemptChange, RitualRun } from '../../history/ritual-run.ts';
import type { RunLog } from '../run-log.ts';

/** Stores a run as it goes: whole at first, then what changed. Changes that come together share a write. */
export class Recorder {
  readonly #runs: RunLog;
  readonly #current: () => RitualRun;
  readonly #unwritten: AttemptChange[] = [];
  /** The run's id, while history has all that it was given. */
  #stored?: string;
  #writing?: Promise<void>;

  constructor(runs: RunLog, current: () => RitualRun) {
    this.#runs = runs;
    this.#current = current;
  }

  /** Ahead of whatever history is given next. */
  async now(): Promise<void> {
    const changes = this.#unwritten.splice(0);
    const saving =
      this.#stored === undefined ? this.#whole() : this.#runs.saveAttempts(this.#stored, changes);
    if (!(await saving)) this.#stored = undefined;
  }

  soon(change: AttemptChange): void {
    this.#unwritten.push(change);
    this.#writing ??= this.#catchUp();
  }

  async end(ending: Pick<RitualRun, 'status' | 'endedAt'>): Promise<void> {
    await this.#writing;
    await this.#runs.save({ ...this.#current(), ...ending });
  }

  #whole(): Promise<boolean> {
    const run = this.#current();
    this.#stored = run.id;
    return this.#runs.save(run);
  }

  async #catchUp(): Promise<void> {
    while (this.#unwritten.length > 0) await this.now();
    this.#writing = undefined;
  }
}
