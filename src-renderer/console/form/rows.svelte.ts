interface Row<Content> {
  readonly id: number;
  /** The person added it just now, so it takes the focus. */
  readonly added: boolean;
  readonly content: Content;
}

/** The rows of a list or map as they are typed, blank ones included, each with a lasting identity. */
export class Rows<Content> {
  all: readonly Row<Content>[];
  readonly #changed: (contents: Content[]) => void;
  #nextId = 0;

  constructor(contents: readonly Content[], changed: (contents: Content[]) => void) {
    this.#changed = changed;
    this.all = $state.raw(contents.map((content) => this.#rowOf(content, false)));
  }

  add(content: Content, index = this.all.length): void {
    this.#adopt(this.all.toSpliced(index, 0, this.#rowOf(content, true)));
  }

  set(index: number, content: Content): void {
    this.#adopt(this.all.map((row, at) => (at === index ? { ...row, content } : row)));
  }

  remove(index: number): void {
    this.#adopt(this.all.toSpliced(index, 1));
  }

  moveUp(index: number): void {
    const pair = this.all.slice(index - 1, index + 1);
    this.#adopt(this.all.toSpliced(index - 1, 2, ...pair.reverse()));
  }

  #rowOf(content: Content, added: boolean): Row<Content> {
    return { id: this.#nextId++, added, content };
  }

  #adopt(rows: readonly Row<Content>[]): void {
    this.all = rows;
    this.#changed(rows.map(({ content }) => content));
  }
}

export function focusFirstControl(within: Element): void {
  within.querySelector<HTMLElement>('input, select, textarea')?.focus();
}
