import type { DatabaseSync } from 'node:sqlite';
import type { TranscriptEntry } from '../sessions/transcript.ts';
import type { PrivateContent } from './private-content.ts';
import type { SearchIndex } from './search-index.ts';
import { Statements } from './statements.ts';

/** The titles, commands and paths of each delegation's calls, for search. */
export class CallTable {
  readonly #sql: Statements;
  readonly #private: PrivateContent;
  readonly #index: SearchIndex;

  constructor(database: DatabaseSync, privateContent: PrivateContent, index: SearchIndex) {
    this.#sql = new Statements(database);
    this.#private = privateContent;
    this.#index = index;
  }

  /** Takes an entry that is masked already. */
  note({ delegation, event }: TranscriptEntry, isPrivate: boolean): void {
    if (delegation === undefined || !('call' in event)) return;
    const { title, command, paths, diffs } = event.call;
    const texts = [title, command ?? title, ...paths, ...diffs.map(({ path }) => path)];
    if (isPrivate) {
      const all = new Set([...this.#privateTexts(delegation), ...texts]);
      this.#private.set(`calls/${delegation}`, [...all]);
      return;
    }
    for (const text of new Set(texts)) {
      const added = this.#sql.run('INSERT OR IGNORE INTO calls VALUES (?, ?)', delegation, text);
      if (added > 0) this.#index.markStale(delegation);
    }
  }

  textsOf(delegation: string): string[] {
    const stored = this.#sql.column('SELECT text FROM calls WHERE delegation = ?', delegation);
    return [...stored.map(String), ...this.#privateTexts(delegation)];
  }

  #privateTexts(delegation: string): string[] {
    return (this.#private.get(`calls/${delegation}`) as string[] | undefined) ?? [];
  }
}
