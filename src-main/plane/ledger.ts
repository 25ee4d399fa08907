import type { Delegation } from './delegation.ts';

interface Book {
  readonly byAlias: Map<string, Delegation>;
  admissions: number;
}

/** The live delegations, queued or running, oldest first. */
export class Ledger {
  readonly #byId = new Map<string, Delegation>();
  readonly #books = new Map<string, Book>();

  get size(): number {
    return this.#byId.size;
  }

  sizeOf(namespace: string): number {
    return this.#book(namespace).byAlias.size;
  }

  all(): MapIterator<Delegation> {
    return this.#byId.values();
  }

  get(id: string): Delegation | undefined {
    return this.#byId.get(id);
  }

  find(namespace: string, alias: string): Delegation | undefined {
    return this.#book(namespace).byAlias.get(alias);
  }

  /** Tokens count from 1 in each namespace, and are never used again. */
  mintAdmission(namespace: string): number {
    return ++this.#book(namespace).admissions;
  }

  add(delegation: Delegation): void {
    this.#byId.set(delegation.id, delegation);
    this.#book(delegation.namespace).byAlias.set(delegation.alias, delegation);
  }

  /** False if it had been removed already. */
  remove(delegation: Delegation): boolean {
    if (!this.#byId.delete(delegation.id)) return false;
    return this.#book(delegation.namespace).byAlias.delete(delegation.alias);
  }

  #book(namespace: string): Book {
    let book = this.#books.get(namespace);
    if (!book) this.#books.set(namespace, (book = { byAlias: new Map(), admissions: 0 }));
    return book;
  }
}
