import type { DatabaseSync } from 'node:sqlite';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { excerpt } from '../base/truncate.ts';
import type { CallTable } from './call-table.ts';
import { IN_TREE, type DelegationTable } from './delegation-table.ts';
import type { DelegationQuery } from './messages.ts';
import type { PrivateContent } from './private-content.ts';
import type { SearchIndex } from './search-index.ts';
import { Statements } from './statements.ts';
import { fold, ftsQueryOf, matchIn, searchTermsOf } from './search-terms.ts';
import type { StoredDelegation } from './views.ts';

/** A search reads this many rows, and then lets waiting writes through. */
const ROWS_PER_TURN = 64;

/** Each takes the value of the query's field of that name. A `+` keeps SQLite to rowid order. */
const FILTERS = {
  agent: `?1 IN (agent, substr(agent, length(namespace) + 2))`,
  status: 'status = ?1',
  since: '+created_at >= ?1',
  until: '+created_at <= ?1',
  session: 'session = ?1',
  rootId: IN_TREE,
  // A tilde sorts after every character of an id.
  idPrefix: `rowid IN (SELECT rowid FROM delegations WHERE id >= ?1 AND id < ?1 || '~')`,
} as const;

interface Filter {
  readonly where: string;
  readonly values: readonly (string | number)[];
}

export interface SearchParts {
  readonly database: DatabaseSync;
  readonly delegations: DelegationTable;
  readonly calls: CallTable;
  readonly index: SearchIndex;
  readonly privateContent: PrivateContent;
}

/** The index only proposes rows. Each is matched here, so results never depend on its progress. */
export class Search {
  readonly #parts: SearchParts;
  readonly #sql: Statements;

  constructor(parts: SearchParts) {
    this.#parts = parts;
    this.#sql = new Statements(parts.database);
  }

  async list(query: DelegationQuery): Promise<StoredDelegation[]> {
    const terms = searchTermsOf(query.q ?? '');
    const found: StoredDelegation[] = [];
    for (const rows of this.#candidates(query, terms)) {
      for (const row of rows) {
        const record = this.#parts.delegations.at(row);
        const match = record && this.#matched(record, terms);
        if (match) found.push(query.excerpts ? shortened(match) : match);
        if (found.length >= query.limit) return found;
      }
      await nextTurn();
    }
    return found;
  }

  /** The rowids that pass the filters and may have the terms, newest first, a turn at a time. */
  *#candidates(query: DelegationQuery, terms: readonly string[]): Generator<number[]> {
    const { agent = '', status = '', session, rootId } = query;
    const { where, values } = filterOf(query);
    const passing = (condition: string, ...more: (string | number)[]): number[] =>
      this.#sql.numbers(
        `SELECT rowid FROM delegations WHERE ${where} AND ${condition}
         ORDER BY rowid DESC LIMIT ${ROWS_PER_TURN}`,
        ...values,
        ...more,
      );
    // Reading all of one session or tree is quicker than asking the index.
    const isFew = session !== undefined || rootId !== undefined;
    const ftsQuery = isFew ? '' : ftsQueryOf([...terms, fold(agent), status]);
    const unlisted = ftsQuery === '' ? [] : this.#unlisted(terms);

    const { above, start } = this.#range(query);
    for (let below = start; below > above + 1;) {
      const through = ftsQuery === '' ? above : Math.max(above, this.#parts.index.through);
      // The index trails the newest rows, so those are read one by one before it is asked.
      if (below > through + 1) {
        const rows = passing('rowid < ? AND rowid > ?', below, through);
        below = rows[ROWS_PER_TURN - 1] ?? through + 1;
        yield rows;
      } else {
        const proposed = this.#parts.index.candidates(ftsQuery, below, ROWS_PER_TURN);
        const rows = [...new Set([...proposed, ...unlisted.filter((row) => row < below)])]
          .sort((a, b) => b - a)
          .slice(0, ROWS_PER_TURN);
        below = rows[ROWS_PER_TURN - 1] ?? above;
        yield passing('rowid IN (SELECT value FROM json_each(?))', JSON.stringify(rows));
      }
    }
  }

  /** The rowids between which every match lies. */
  #range({ before, since, until }: DelegationQuery): { above: number; start: number } {
    const byTime = 'FROM delegations INDEXED BY delegations_by_age WHERE created_at';
    const bound = (value: string | number | undefined, sql: string): number =>
      value === undefined ? Number.MAX_SAFE_INTEGER : this.#sql.number(sql, value);
    const start = Math.min(
      bound(before, 'SELECT rowid FROM delegations WHERE id <= ? ORDER BY id DESC LIMIT 1'),
      bound(until, `SELECT max(+rowid) + 1 ${byTime} <= ?`),
    );
    if (since === undefined) return { above: 0, start };
    const first = this.#sql.number(`SELECT min(+rowid) ${byTime} >= ?`, since);
    return { above: first === 0 ? start : first - 1, start };
  }

  /** Rows that may match by what the index leaves out: an id, or private content. */
  #unlisted(terms: readonly string[]): number[] {
    if (terms.length === 0) return [];
    const inMemory = this.#parts.privateContent.keysWith((text) => {
      const folded = fold(text);
      return terms.some((term) => folded.includes(term));
    });
    const ids = [...terms, ...inMemory.map((key) => key.replace(/^calls\//, ''))];
    return this.#sql.numbers(
      'SELECT rowid FROM delegations WHERE id IN (SELECT value FROM json_each(?))',
      JSON.stringify(ids),
    );
  }

  #matched(record: StoredDelegation, terms: readonly string[]): StoredDelegation | undefined {
    const { id, alias, from, to, session, prompt, result, error } = record;
    const sought = terms.filter((term) => term !== id);
    if (sought[0] === undefined) return record;
    const calls = session === undefined ? [] : this.#parts.calls.textsOf(id);
    const texts = [prompt, ...calls, result ?? '', error ?? '', from, to];
    if (alias !== id) texts.push(alias);
    const folded = texts.map(fold);
    const places = sought.map((term) => folded.findIndex((text) => text.includes(term)));
    if (places.includes(-1)) return undefined;
    return { ...record, match: matchIn(texts[places[0] ?? 0] ?? '', sought[0]) };
  }
}

function filterOf(query: DelegationQuery): Filter {
  const given = Object.entries(FILTERS).flatMap(([name, condition]) => {
    const value = query[name as keyof typeof FILTERS];
    return value === undefined ? [] : { condition, value };
  });
  const conditions = given.map(({ condition }, index) =>
    condition.replaceAll('?1', `?${index + 1}`),
  );
  return { where: ['true', ...conditions].join(' AND '), values: given.map(({ value }) => value) };
}

function shortened(record: StoredDelegation): StoredDelegation {
  const { prompt, result, error } = record;
  return {
    ...record,
    prompt: excerpt(prompt),
    result: result && excerpt(result),
    error: error && excerpt(error),
  };
}
