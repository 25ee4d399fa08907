import { hash } from 'node:crypto';
import { systemClock } from '../base/clock.ts';
import type { Home } from '../base/home.ts';
import { messageOf, Refusal } from '../base/refusal.ts';
import { Serial } from '../base/serial.ts';
import { within } from '../base/within.ts';
import { askKeytar } from './keytar.ts';

const OPEN_WAIT_MS = 3000;
/** Leaves the person time to answer an unlock prompt. */
const WRITE_WAIT_MS = 30_000;
const HOME_TAG_LENGTH = 12;
const NO_ANSWER = 'The keychain has not answered. If it asks to be unlocked, unlock it.';

export interface KeychainStatus {
  readonly available: boolean;
  readonly reason?: string;
}

/**
 * This home's entries in the system's keychain, mirrored in memory. While there is no keychain,
 * the mirror is all there is: nothing falls back to a file.
 */
export class Keychain {
  readonly #service: string;
  readonly #entries = new Map<string, string>();
  readonly #listeners: (() => void)[] = [];
  readonly #writes = new Serial();
  #status: KeychainStatus = { available: false, reason: NO_ANSWER };

  private constructor(home: Home) {
    const tag = hash('sha256', home.root).slice(0, HOME_TAG_LENGTH);
    this.#service = `Flotilla ${tag}`;
  }

  /** Never fails, and waits only briefly: a keychain that answers later is taken up then. */
  static async open(home: Home): Promise<Keychain> {
    const keychain = new Keychain(home);
    await within(systemClock, OPEN_WAIT_MS, keychain.#connect());
    return keychain;
  }

  get status(): KeychainStatus {
    return this.#status;
  }

  /** The entries whose account starts with `prefix`, by the rest of the account. */
  section(prefix: string): Map<string, string> {
    const entries = this.#entries.entries().filter(([account]) => account.startsWith(prefix));
    return new Map(entries.map(([account, value]) => [account.slice(prefix.length), value]));
  }

  /** Calls the listener after each change of entries or status, for as long as this lives. */
  onChange(listener: () => void): void {
    this.#listeners.push(listener);
  }

  /** Takes effect only once it is stored. */
  set(account: string, value: string): Promise<void> {
    return this.#write('Not saved', async () => {
      if (this.#status.available) await this.#store(account, value);
      this.#entries.set(account, value);
      this.#announce();
    });
  }

  /** Takes effect at once, even if the keychain then fails. */
  delete(account: string): Promise<void> {
    const forget = (): void => {
      if (this.#entries.delete(account)) this.#announce();
    };
    forget();
    return this.#write('Removed only until Flotilla restarts', async () => {
      forget(); // A write that was ahead in the queue may have brought it back.
      if (this.#status.available) await askKeytar(this.#service, { action: 'delete', account });
    });
  }

  async #connect(): Promise<void> {
    try {
      const stored = await askKeytar(this.#service, { action: 'list' });
      await this.#writes.run(async () => {
        // What was made while waiting is stored now, but never over an entry that it could not see.
        const accounts = new Set(stored.map(({ account }) => account));
        for (const [account, value] of this.#entries) {
          if (!accounts.has(account)) await this.#store(account, value);
        }
        for (const { account, password } of stored) {
          if (!this.#entries.has(account)) this.#entries.set(account, password);
        }
        this.#status = { available: true };
      });
    } catch (error) {
      const reason = `The keychain cannot be used: ${messageOf(error)}`;
      this.#status = { available: false, reason };
    }
    this.#announce();
  }

  async #store(account: string, value: string): Promise<void> {
    await askKeytar(this.#service, { action: 'set', account, value });
  }

  async #write(consequence: string, write: () => Promise<void>): Promise<void> {
    const written = this.#writes.run(write).then(() => true);
    const ended = await within(systemClock, WRITE_WAIT_MS, written).catch((error: unknown) => {
      throw new Refusal('unavailable', `${consequence}. The keychain said: ${messageOf(error)}`);
    });
    if (!ended)
      throw new Refusal('unavailable', `${NO_ANSWER} The change is made when it answers.`);
  }

  #announce(): void {
    for (const listener of this.#listeners) listener();
  }
}

declare module '../base/bus.ts' {
  interface Events {
    /** Identities, secrets or the keychain's status changed. */
    'keys.changed': undefined;
  }
}
