import type { DatabaseSync } from 'node:sqlite';
import { Statements } from './statements.ts';
import { fold } from './search-terms.ts';

const PAGES_PER_MERGE = 50;

/** Read from the disk, which holds no secret and no private content. */
const DOCUMENT = `
  SELECT ended_at IS NULL AS live, concat_ws(char(10),
    nullif(alias, id), initiator, agent, status, prompt, result, error, reason,
    (SELECT group_concat(text, char(10)) FROM calls WHERE delegation = delegations.id)) AS text
  FROM delegations WHERE rowid = ?`;

const DUE = `
  SELECT row FROM unindexed CROSS JOIN delegations ON delegations.rowid = row
  WHERE ended_at IS NOT NULL ORDER BY row`;

/**
 * Narrows a search down. It trails the delegations, so that writing them costs nothing here: a row
 * is in the index, or in `unindexed`, or past {@link SearchIndex.through}. Rows go by rowid.
 */
export class SearchIndex {
  readonly #sql: Statements;

  constructor(database: DatabaseSync) {
    this.#sql = new Statements(database);
  }

  get through(): number {
    return this.#sql.number('SELECT row FROM indexed_through');
  }

  /** The newest rows under `below`, which is at most one past `through`, that may match. */
  candidates(ftsQuery: string, below: number, limit: number): number[] {
    const indexed = `SELECT rowid FROM search WHERE search MATCH ? AND rowid < CAST(? AS INTEGER)`;
    return [
      ...this.#sql.numbers(`${indexed} ORDER BY rowid DESC LIMIT ?`, ftsQuery, below, limit),
      ...this.#sql.numbers(
        'SELECT row FROM unindexed WHERE row < ? ORDER BY row DESC LIMIT ?',
        below,
        limit,
      ),
    ];
  }

  /** For a delegation that has gained text. */
  markStale(id: string): void {
    this.#sql.run(
      `INSERT OR IGNORE INTO unindexed
       SELECT rowid FROM delegations WHERE id = ? AND rowid <= (SELECT row FROM indexed_through)`,
      id,
    );
  }

  /** Indexes while there is time. True if more is left. */
  catchUp(hasTime: () => boolean): boolean {
    for (const row of this.#sql.numbers(DUE)) {
      this.#sql.run('DELETE FROM unindexed WHERE row = ?', row);
      this.#add(row, 'REPLACE');
      if (!hasTime()) return true;
    }
    const last = this.#lastRow;
    let row = this.through;
    if (row >= last) return false;
    do this.#add(++row, 'INSERT');
    while (row < last && hasTime());
    this.#sql.run('UPDATE indexed_through SET row = ?', row);
    return row < last;
  }

  /** Follows the deletion of these rows. */
  forget(rows: readonly number[]): void {
    const { through } = this;
    for (const row of rows.filter((other) => other <= through)) {
      this.#sql.run('DELETE FROM search WHERE rowid = CAST(? AS INTEGER)', row);
      this.#sql.run('DELETE FROM unindexed WHERE row = ?', row);
    }
    // SQLite gives out the highest rowids again once they are free.
    const last = this.#lastRow;
    if (last < through) this.#sql.run('UPDATE indexed_through SET row = ?', last);
  }

  /** What was forgotten takes room until it is merged away. True if there may be more to merge. */
  compact(): boolean {
    const before = this.#sql.number('SELECT total_changes()');
    this.#sql.run(`INSERT INTO search (search, rank) VALUES ('merge', ${PAGES_PER_MERGE})`);
    return this.#sql.number('SELECT total_changes()') - before > 1;
  }

  get #lastRow(): number {
    return this.#sql.number('SELECT max(rowid) FROM delegations');
  }

  #add(row: number, verb: 'INSERT' | 'REPLACE'): void {
    const document = this.#sql.of(DOCUMENT).get(row);
    if (!document) return;
    if (document.live) this.#sql.run('INSERT INTO unindexed VALUES (?)', row);
    else {
      const insert = `${verb} INTO search (rowid, text) VALUES (CAST(? AS INTEGER), ?)`;
      this.#sql.run(insert, row, fold(String(document.text)));
    }
  }
}
