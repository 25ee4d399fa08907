import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '../base/json.ts';
import { MASK, type Mask } from '../base/mask.ts';
import { Refusal } from '../base/refusal.ts';

const REMEDY = 'write ${secret:NAME} in its place';

/** What a file holds now. */
interface Original {
  readonly text: string;
  readonly written?: Readonly<Record<string, unknown>>;
}

/**
 * Guards a write against secrets' values. No write adds one to a file. One that was put there by
 * hand is read as the mask, and the mask must never be saved over it.
 */
export class LiteralSecrets {
  readonly #mask: Mask;
  readonly #original: Original;

  constructor(mask: Mask, original: Original) {
    this.#mask = mask;
    this.#original = original;
  }

  checkText(text: string): string {
    this.#refuseSecret('text', text);
    this.#refuseMask('text', text);
    return text;
  }

  /** Gives the entry with the file's own values wherever their masked form came back unchanged. */
  restoreIn(entry: object): object {
    const fields = Object.entries(entry).map(([field, given]): [string, unknown] => {
      this.#refuseSecret(field, JSON.stringify(given));
      return [field, this.#restored(field, given, this.#original.written?.[field])];
    });
    return Object.fromEntries(fields);
  }

  /** A list is restored only as a whole, since its items may have changed places. */
  #restored(path: string, given: unknown, written: unknown): unknown {
    if (isDeepStrictEqual(given, this.#mask.data(written))) return written;
    if (isRecord(given) && isRecord(written)) {
      const fields = Object.entries(given).map(([key, value]): [string, unknown] => [
        key,
        this.#restored(`${path}.${key}`, value, written[key]),
      ]);
      return Object.fromEntries(fields);
    }
    this.#refuseMask(path, JSON.stringify(given));
    return given;
  }

  #refuseSecret(field: string, text: string): void {
    if (this.#holdsSecret(text))
      throw new Refusal('invalid', `${field}: holds a secret; ${REMEDY}`);
  }

  #refuseMask(field: string, text: string): void {
    if (!text.includes(MASK) || !this.#holdsSecret(JSON.stringify(this.#original))) return;
    throw new Refusal('invalid', `${field}: ${MASK} hides a secret that is in the file; ${REMEDY}`);
  }

  #holdsSecret(text: string): boolean {
    return this.#mask.text(text) !== text;
  }
}
