const BITS_PER_CHARACTER = 3;

/** Finds which of many strings a text contains, in one pass, however many there are. */
export class Needles {
  readonly #window: number;
  readonly #hashMask: number;
  /** By the hash of a needle's first characters. */
  readonly #buckets = new Map<number, Set<string>>();
  /** Which hashes have a bucket: much quicker to ask than the map. */
  readonly #occupied: Uint8Array;

  /** No needle may be shorter than `minLength`. */
  constructor(minLength: number) {
    this.#window = minLength;
    this.#occupied = new Uint8Array(1 << (minLength * BITS_PER_CHARACTER));
    this.#hashMask = this.#occupied.length - 1;
  }

  add(needle: string): void {
    const hash = this.#hashOf(needle);
    this.#occupied[hash] = 1;
    this.#buckets.set(hash, (this.#buckets.get(hash) ?? new Set<string>()).add(needle));
  }

  remove(needle: string): void {
    this.#buckets.get(this.#hashOf(needle))?.delete(needle);
  }

  foundIn(text: string): string[] {
    if (this.#buckets.size === 0) return [];
    const occupied = this.#occupied;
    const found = new Set<string>();
    let hash = 0;
    for (let at = 0; at < text.length; at++) {
      hash = this.#roll(hash, text.charCodeAt(at));
      if (occupied[hash] === 0) continue;
      for (const needle of this.#buckets.get(hash) ?? []) {
        if (text.startsWith(needle, at + 1 - this.#window)) found.add(needle);
      }
    }
    return [...found];
  }

  #hashOf(needle: string): number {
    let hash = 0;
    for (let at = 0; at < this.#window; at++) hash = this.#roll(hash, needle.charCodeAt(at));
    return hash;
  }

  /** A character is shifted out of the hash just as it leaves the window. */
  #roll(hash: number, character: number): number {
    return ((hash << BITS_PER_CHARACTER) ^ character) & this.#hashMask;
  }
}
