import { hash } from 'node:crypto';

/** Choices that follow from a seed. Each lane has its own, so that timing cannot mix them up. */
export class Dice {
  readonly #seed: string;
  #throws = 0;

  constructor(seed: string) {
    this.#seed = seed;
  }

  /** Other dice, which follow from these. */
  split(): Dice {
    return new Dice(`${this.#seed}/${this.#throws++}`);
  }

  /** A whole number from 0 up to, but not including, `limit`. */
  below(limit: number): number {
    return hash('sha256', `${this.#seed}:${this.#throws++}`, 'buffer').readUInt32BE() % limit;
  }

  pick<Item>(items: readonly [Item, ...Item[]]): Item;
  pick<Item>(items: readonly Item[]): Item | undefined;
  pick<Item>(items: readonly Item[]): Item | undefined {
    return items[this.below(items.length)];
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    return items
      .map((item) => ({ item, rank: this.below(2 ** 32) }))
      .sort((a, b) => a.rank - b.rank)
      .map(({ item }) => item);
  }
}
