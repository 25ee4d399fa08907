import type { Clock } from '../base/clock.ts';
import type { Log } from '../base/log.ts';

export const MAX_FAILED_LOGINS_PER_MINUTE = 100;
const WINDOW_MS = 60_000;
const MAX_ADDRESSES = 1024;

/** Counts wrong keys by address. A valid key never comes here, so it cannot be locked out. */
export class FailedLogins {
  readonly #clock: Clock;
  readonly #log: Log;
  readonly #counts = new Map<string, number>();
  #windowStart = -Infinity;

  constructor({ clock, log }: { clock: Clock; log: Log }) {
    this.#clock = clock;
    this.#log = log;
  }

  /** Counts one more, and says whether the address is now past the limit. */
  record(address: string): boolean {
    const now = this.#clock.monotonic();
    if (now - this.#windowStart > WINDOW_MS) {
      this.#windowStart = now;
      this.#counts.clear();
    }
    if (this.#counts.size >= MAX_ADDRESSES && !this.#counts.has(address)) return true;
    const count = (this.#counts.get(address) ?? 0) + 1;
    this.#counts.set(address, count);
    if (count === 1 || count === MAX_FAILED_LOGINS_PER_MINUTE) {
      this.#log.warn({ address, count }, 'login to /cp with a missing or unknown key');
    }
    return count > MAX_FAILED_LOGINS_PER_MINUTE;
  }
}
