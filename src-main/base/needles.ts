/** A text is sampled in pieces of this many characters. No needle may be shorter. */
const PIECE = 4;
const MAX_STRIDE = 24;
const HASH_BITS = 18;
const GOLDEN_RATIO = 0x9e3779b1;

interface Place {
  readonly needle: string;
  /** Where in the needle the piece begins. */
  readonly offset: number;
}

/**
 * Finds which of many strings a text contains, without reading most of it. Each needle is filed
 * under a run of its pieces as long as the stride, so the samples cannot step over it.
 */
export class Needles {
  readonly #places = new Map<number, Place[]>();
  /** Which hashes have a place: much quicker to ask than the map. */
  readonly #occupied = new Uint8Array(1 << HASH_BITS);
  #stride = MAX_STRIDE;

  add(needle: string): void {
    const offsets = offsetsOf(needle);
    this.#stride = Math.min(this.#stride, offsets.length);
    for (const offset of offsets) {
      const hash = hashAt(needle, offset);
      this.#occupied[hash] = 1;
      this.#places.getOrInsert(hash, []).push({ needle, offset });
    }
  }

  remove(needle: string): void {
    for (const offset of offsetsOf(needle)) {
      const hash = hashAt(needle, offset);
      const others = this.#places.get(hash)?.filter((place) => place.needle !== needle) ?? [];
      if (others.length > 0) this.#places.set(hash, others);
      else if (this.#places.delete(hash)) this.#occupied[hash] = 0;
    }
  }

  foundIn(text: string): string[] {
    const occupied = this.#occupied;
    const stride = this.#stride;
    let found: Set<string> | undefined;
    for (let at = 0; at + PIECE <= text.length; at += stride) {
      const hash = hashAt(text, at);
      if (occupied[hash] === 0) continue;
      for (const { needle, offset } of this.#places.get(hash) ?? []) {
        if (at >= offset && text.startsWith(needle, at - offset)) (found ??= new Set()).add(needle);
      }
    }
    return found ? [...found] : [];
  }
}

/** The last pieces, since keys of one kind begin alike. */
function offsetsOf(needle: string): number[] {
  const pieces = needle.length - PIECE + 1;
  return Array.from({ length: Math.min(pieces, MAX_STRIDE) }, (_, back) => pieces - 1 - back);
}

function hashAt(text: string, at: number): number {
  const piece =
    text.charCodeAt(at) ^
    (text.charCodeAt(at + 1) << 8) ^
    (text.charCodeAt(at + 2) << 16) ^
    (text.charCodeAt(at + 3) << 24);
  return Math.imul(piece, GOLDEN_RATIO) >>> (32 - HASH_BITS);
}
