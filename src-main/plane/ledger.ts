import { Groups } from '../base/groups.ts';
import type { Delegation } from './delegation.ts';

interface Book {
  readonly byAlias: Map<string, Delegation>;
  admissions: number;
}

/** The live delegations, queued or running, oldest first. */
export class Ledger {
  readonly #byId = new Map<string, Delegation>();
  readonly #bySessionAbove = new Groups<string, Delegation>();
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

  below(session: string): Delegation[] {
    return this.#bySessionAbove.of(session);
  }

  /** Tokens count from 1 in each namespace, and are never used again. */
  mintAdmission(namespace: string): number {
    return ++this.#book(namespace).admissions;
  }

  add(delegation: Delegation): void {
    this.#byId.set(delegation.id, delegation);
    for (const session of sessionsAbove(delegation)) this.#bySessionAbove.add(session, delegation);
    this.#book(delegation.namespace).byAlias.set(delegation.alias, delegation);
  }

  /** False if it had been removed already. */
  remove(delegation: Delegation): boolean {
    if (!this.#byId.delete(delegation.id)) return false;
    for (const session of sessionsAbove(delegation))
      this.#bySessionAbove.delete(session, delegation);
    return this.#book(delegation.namespace).byAlias.delete(delegation.alias);
  }

  #book(namespace: string): Book {
    return this.#books.getOrInsertComputed(namespace, () => ({
      byAlias: new Map(),
      admissions: 0,
    }));
  }
}

function sessionsAbove({ parent }: Delegation): string[] {
  if (!parent) return [];
  return sessionsAbove(parent).concat(parent.session ?? []);
}
