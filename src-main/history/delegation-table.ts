import type { DatabaseSync, SQLOutputValue } from 'node:sqlite';
import type { Mask } from '../base/mask.ts';
import { Refusal } from '../base/refusal.ts';
import type { Run } from '../registry/kind.ts';
import { COLUMN, type DelegationRow } from './delegation-row.ts';
import type { PrivateContent } from './private-content.ts';
import { Statements } from './statements.ts';
import type { StoredDelegation } from './views.ts';

const MAX_TREE_SIZE = 10_000;
/** Recent runs are sought among this many delegations, so that the read stays quick. */
const RECENT_ROWS = 5000;

const SELECT = `
  SELECT id, alias, namespace, initiator AS "from", agent AS "to", status, prompt, result,
    coalesce(error, reason) AS error, parent_id AS parentId, root_id AS rootId, session,
    created_at AS createdAt, started_at AS startedAt, ended_at AS endedAt, tokens,
    cost_usd AS costUsd, terms
  FROM delegations`;
const BY_ROWID = `${SELECT} WHERE rowid = ?`;

const UPSERT = `
  INSERT INTO delegations VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
  ON CONFLICT (id) DO UPDATE SET agent = excluded.agent, status = excluded.status,
    session = excluded.session, started_at = excluded.started_at, ended_at = excluded.ended_at,
    reason = excluded.reason, result = excluded.result, error = excluded.error,
    tokens = excluded.tokens, cost_usd = excluded.cost_usd`;

/** The condition for a member of the tree whose root's id is the first parameter. */
export const IN_TREE = `delegations.id IN (
  SELECT ?1 UNION ALL SELECT id FROM delegations WHERE root_id = ?1 AND parent_id IS NOT NULL)`;

const RECENT_RUNS = `
  SELECT agent, json_patch('{}', json_object('id', id, 'status', status, 'at', created_at,
    'durationMs', ended_at - started_at, 'session', session)) AS run
  FROM (
    SELECT *, row_number() OVER (PARTITION BY agent ORDER BY id DESC) AS place
    FROM (
      SELECT id, agent, status, session, created_at, started_at, ended_at
      FROM delegations ORDER BY id DESC LIMIT ${RECENT_ROWS}))
  WHERE place <= ? ORDER BY id DESC`;

const MASKED = [
  COLUMN.alias,
  COLUMN.terms,
  COLUMN.reason,
  COLUMN.prompt,
  COLUMN.result,
  COLUMN.error,
] as const;

export class DelegationTable {
  readonly #sql: Statements;
  readonly #mask: Mask;
  readonly #private: PrivateContent;

  constructor(database: DatabaseSync, mask: Mask, privateContent: PrivateContent) {
    this.#sql = new Statements(database);
    this.#mask = mask;
    this.#private = privateContent;
  }

  write(row: DelegationRow, privateNamespaces: ReadonlySet<string>): void {
    for (const column of MASKED) {
      const text = row[column];
      if (text !== null) row[column] = this.#mask.text(text);
    }
    if (privateNamespaces.has(row[COLUMN.namespace])) {
      this.#private.set(row[COLUMN.id], {
        prompt: row[COLUMN.prompt],
        result: row[COLUMN.result] ?? undefined,
        error: row[COLUMN.error] ?? undefined,
      });
      row[COLUMN.prompt] = '';
      row[COLUMN.result] = row[COLUMN.error] = null;
    }
    this.#sql.run(UPSERT, ...row);
  }

  get(id: string): StoredDelegation | undefined {
    const row = this.#sql.of(`${SELECT} WHERE id = ?`).get(id);
    return row && this.#recordOf(row);
  }

  at(rowid: number): StoredDelegation | undefined {
    const row = this.#sql.of(BY_ROWID).get(rowid);
    return row && this.#recordOf(row);
  }

  /** Oldest first. */
  tree(rootId: string): StoredDelegation[] {
    const members = `${SELECT} WHERE ${IN_TREE} ORDER BY id LIMIT ${MAX_TREE_SIZE + 1}`;
    const rows = this.#sql.of(members).all(rootId);
    if (rows.length <= MAX_TREE_SIZE) return rows.map((row) => this.#recordOf(row));
    const remedy = `List them by the page, at /api/delegations?rootId=${rootId}.`;
    throw new Refusal('invalid', `The run has over ${MAX_TREE_SIZE} delegations. ${remedy}`);
  }

  recentRuns(perAgent: number): Map<string, Run[]> {
    const rows = this.#sql.of(RECENT_RUNS).all(perAgent) as {
      agent: string;
      run: string;
    }[];
    const byAgent = Map.groupBy(rows, (row) => row.agent).entries();
    return new Map(
      byAgent.map(([agent, own]) => [agent, own.map(({ run }) => JSON.parse(run) as Run)]),
    );
  }

  #recordOf(row: Record<string, SQLOutputValue>): StoredDelegation {
    const { tokens, costUsd, terms, ...columns } = row;
    const record = withoutNulls(columns);
    if ((tokens ?? costUsd) !== null) record.usage = withoutNulls({ tokens, costUsd });
    if (typeof terms === 'string') record.terms = JSON.parse(terms);
    return Object.assign(record, this.#private.get(String(row.id))) as unknown as StoredDelegation;
  }
}

function withoutNulls(row: Record<string, unknown>): Record<string, unknown> {
  const kept: Record<string, unknown> = {};
  for (const column in row) if (row[column] !== null) kept[column] = row[column];
  return kept;
}
