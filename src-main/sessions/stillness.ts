import type { Clock } from '../base/clock.ts';

const LOOK_AGAIN_MS = 500;
const UNSEEN = '(the list of processes could not be read)';

/** Watches whether anything of a session is acting: a call, or what a call left running. */
export class Stillness {
  readonly #clock: Clock;
  readonly #lookInBackground: () => Promise<string[]>;
  readonly #changed: () => void;
  readonly #running = new Set<string>();
  /** Absent when a call has run since the last look. */
  #background?: readonly string[] = [];
  /** The look that is under way or planned. Dropping it discards its answer. */
  #look?: Disposable;

  constructor(clock: Clock, lookInBackground: () => Promise<string[]>, changed: () => void) {
    this.#clock = clock;
    this.#lookInBackground = lookInBackground;
    this.#changed = changed;
  }

  get still(): boolean {
    return !this.busy && this.#background?.length === 0;
  }

  get busy(): boolean {
    return this.#running.size > 0;
  }

  get background(): readonly string[] {
    return this.#background ?? [];
  }

  callStarted(id: string): void {
    this.#running.add(id);
    this.doubt();
  }

  /** Something may have begun to act, so the last look no longer counts. */
  doubt(): void {
    this.#background = undefined;
    this.#stopLooking();
  }

  /** What runs in the background now. */
  lookNow(): Promise<string[]> {
    return this.#lookInBackground().catch(() => [UNSEEN]);
  }

  callStopped(id: string): void {
    this.#running.delete(id);
  }

  allCallsStopped(): void {
    this.#running.clear();
  }

  /** Reading the process table costs time, so it happens only while somebody waits for a pause. */
  watch(wanted: boolean): void {
    if (!wanted) this.#stopLooking();
    else if (!this.busy && !this.still && !this.#look) this.#planLook();
  }

  #planLook(): void {
    const look = this.#clock.after(this.#background ? LOOK_AGAIN_MS : 0, () => {
      void this.lookNow().then((background) => {
        if (this.#look !== look) return;
        this.#look = undefined;
        this.#background = background;
        this.#changed();
      });
    });
    this.#look = look;
  }

  #stopLooking(): void {
    this.#look?.[Symbol.dispose]();
    this.#look = undefined;
  }
}
