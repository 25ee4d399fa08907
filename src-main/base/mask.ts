import { Needles } from './needles.ts';

export const MASK = '[secret]';
/** Masking shorter values would garble ordinary text, and give them away by the gaps. */
const MIN_SECRET_LENGTH = 6;

/** Knows every secret that this run has seen, and takes them out of text. */
export class Mask {
  /** Longest first, so that a secret which contains another goes whole. Replaced on change. */
  #forms: readonly string[] = [];
  readonly #needles = new Needles();

  /** Every spelling that is masked. The same array until a secret is added. */
  get forms(): readonly string[] {
    return this.#forms;
  }

  add(secret: string): void {
    this.addAll([secret]);
  }

  addAll(secrets: Iterable<string>): void {
    const forms = new Set(this.#forms);
    for (const secret of secrets) {
      if (secret.length < MIN_SECRET_LENGTH || forms.has(secret)) continue;
      const insideJson = JSON.stringify(secret).slice(1, -1);
      forms.add(secret).add(insideJson);
      this.#needles.add(secret);
      if (insideJson !== secret) this.#needles.add(insideJson);
    }
    if (forms.size === this.#forms.length) return;
    this.#forms = [...forms].sort(longestFirst);
  }

  /** For a token that has stopped opening anything, so that masking stays quick. */
  forget(token: string): void {
    this.#needles.remove(token);
    this.#forms = this.#forms.filter((form) => form !== token);
  }

  text(text: string): string {
    const found = this.#needles.foundIn(text).sort(longestFirst);
    return found.reduce((masked, form) => masked.replaceAll(form, MASK), text);
  }

  /** Masks every string inside plain data. */
  data<Data>(data: Data): Data {
    if (typeof data === 'string') return this.text(data) as Data;
    if (Array.isArray(data)) return data.map((item: unknown) => this.data(item)) as Data;
    if (data === null || typeof data !== 'object') return data;
    const entries = Object.entries(data).map(([key, value]) => [key, this.data<unknown>(value)]);
    return Object.fromEntries(entries) as Data;
  }

  /** For streams: `rest` may be the start of a secret, so it must wait for the next chunk. */
  chunk(text: string): { safe: string; rest: string } {
    const masked = this.text(text);
    let cut = Math.max(0, masked.length - (this.#forms[0]?.length ?? 0));
    while (cut < masked.length && !this.#startsASecret(masked.slice(cut))) cut++;
    return { safe: masked.slice(0, cut), rest: masked.slice(cut) };
  }

  #startsASecret(text: string): boolean {
    return this.#forms.some((form) => form.startsWith(text));
  }
}

function longestFirst(a: string, b: string): number {
  return b.length - a.length;
}
