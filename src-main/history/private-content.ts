const MAX_CHARACTERS = 32 * 1024 * 1024;
/** Stands for the memory that an item takes beyond its text. */
const ITEM_OVERHEAD = 200;
/** Room is made in one sweep, because each walk from a Map's start passes its deleted slots. */
const SHARE_KEPT_BY_A_SWEEP = 0.9;

/** Content that must not reach the disk. When it is full, the oldest is forgotten. */
export class PrivateContent {
  readonly #items = new Map<string, string>();
  #size = 0;

  get(key: string): unknown {
    const json = this.#items.get(key);
    return json === undefined ? undefined : JSON.parse(json);
  }

  /** The keys of the items in which some text passes the test. */
  keysWith(test: (text: string) => boolean): string[] {
    const holds = (key: string): boolean =>
      Object.values(this.get(key) as object).some((text) => typeof text === 'string' && test(text));
    return this.#items.keys().filter(holds).toArray();
  }

  set(key: string, content: object): void {
    const json = JSON.stringify(content);
    this.#delete(key);
    this.#items.set(key, json);
    this.#size += json.length + ITEM_OVERHEAD;
    if (this.#size <= MAX_CHARACTERS) return;
    for (const oldest of this.#items.keys()) {
      if (this.#size <= MAX_CHARACTERS * SHARE_KEPT_BY_A_SWEEP) break;
      this.#delete(oldest);
    }
  }

  #delete(key: string): void {
    const json = this.#items.get(key);
    if (json === undefined) return;
    this.#items.delete(key);
    this.#size -= json.length + ITEM_OVERHEAD;
  }
}
