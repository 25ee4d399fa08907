import type { DatabaseSync, SQLOutputValue, StatementSync } from 'node:sqlite';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Mask } from '../base/mask.ts';
import type { DelegationRecord, DelegationStatus } from '../plane/delegation.ts';
import type { Run } from '../registry/kind.ts';
import type { AgentHealth, DelegationQuery, DelegationRow } from './messages.ts';
import type { PrivateContent } from './private-content.ts';

/** A search reads this many rows, and then lets waiting writes through. */
const ROWS_PER_TURN = 200;
/** Recent runs are sought among this many delegations, so that the read stays quick. */
const RECENT_ROWS = 5000;
const AFTER_EVERY_ID = '\uffff';

const SELECT = `
  SELECT id, alias, namespace, initiator AS "from", agent AS "to", status, prompt, result,
    coalesce(error, reason) AS error, parent_id AS parentId, root_id AS rootId, session,
    created_at AS createdAt, started_at AS startedAt, ended_at AS endedAt
  FROM delegations`;

const UPSERT = `
  INSERT INTO delegations VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
  ON CONFLICT (id) DO UPDATE SET agent = excluded.agent, status = excluded.status,
    session = excluded.session, started_at = excluded.started_at, ended_at = excluded.ended_at,
    reason = excluded.reason, result = excluded.result, error = excluded.error`;

const IN_TREE = `id IN (
  SELECT :rootId UNION ALL
  SELECT id FROM delegations WHERE root_id = :rootId AND parent_id IS NOT NULL)`;

const RECENT_RUNS = `
  SELECT agent, json_patch('{}', json_object('id', id, 'status', status, 'at', created_at,
    'durationMs', ended_at - started_at, 'session', session)) AS run
  FROM (
    SELECT *, row_number() OVER (PARTITION BY agent ORDER BY id DESC) AS place
    FROM (
      SELECT id, agent, status, session, created_at, started_at, ended_at
      FROM delegations ORDER BY id DESC LIMIT ${RECENT_ROWS}))
  WHERE place <= ? ORDER BY id DESC`;

const [ALIAS, PROMPT, RESULT, ERROR] = [1, 13, 14, 15] as const;

export class DelegationTable {
  readonly #database: DatabaseSync;
  readonly #mask: Mask;
  readonly #private: PrivateContent;
  readonly #upsert: StatementSync;

  constructor(database: DatabaseSync, mask: Mask, privateContent: PrivateContent) {
    this.#database = database;
    this.#mask = mask;
    this.#private = privateContent;
    this.#upsert = database.prepare(UPSERT);
  }

  write(row: DelegationRow, privateNamespaces: ReadonlySet<string>): void {
    const [id, , namespace] = row;
    for (const column of [ALIAS, PROMPT, RESULT, ERROR]) {
      const text = row[column];
      if (text !== null) row[column] = this.#mask.text(text);
    }
    if (privateNamespaces.has(namespace)) {
      const [prompt, result, error] = [row[PROMPT], row[RESULT], row[ERROR]];
      this.#private.set(id, { prompt, result: result ?? undefined, error: error ?? undefined });
      row[PROMPT] = '';
      row[RESULT] = row[ERROR] = null;
    }
    this.#upsert.run(...row);
  }

  get(id: string): DelegationRecord | undefined {
    const row = this.#database.prepare(`${SELECT} WHERE id = ?`).get(id);
    return row && this.#recordOf(row);
  }

  /** Matches here and not in SQL, so that private content and every alphabet are searched alike. */
  async list(query: DelegationQuery): Promise<DelegationRecord[]> {
    const { q = '', limit, session, rootId } = query;
    const conditions = ['id < :before'];
    if (session !== undefined) conditions.push('session = :session');
    if (rootId !== undefined) conditions.push(IN_TREE);
    const page = this.#database.prepare(
      `${SELECT} WHERE ${conditions.join(' AND ')} ORDER BY id DESC LIMIT ${ROWS_PER_TURN}`,
    );
    page.setAllowUnknownNamedParameters(true);

    const text = q.toLowerCase();
    const found: DelegationRecord[] = [];
    let before = query.before ?? AFTER_EVERY_ID;
    for (;;) {
      const start = before;
      for (const row of page.iterate({ before, session: session ?? '', rootId: rootId ?? '' })) {
        if (found.length >= limit) return found;
        const record = this.#recordOf(row);
        if (mentions(record, text)) found.push(record);
        before = record.id;
      }
      if (before === start) return found;
      await nextTurn();
    }
  }

  health(since: number): AgentHealth[] {
    const rows = this.#database
      .prepare(
        `SELECT agent, status, count(*) AS count FROM delegations
         WHERE created_at >= ? GROUP BY agent, status ORDER BY agent`,
      )
      .all(since) as { agent: string; status: DelegationStatus; count: number }[];
    return Array.from(
      Map.groupBy(rows, (row) => row.agent),
      ([agent, own]) => ({
        agent,
        counts: Object.fromEntries(own.map(({ status, count }) => [status, count])),
      }),
    );
  }

  recentRuns(perAgent: number): Map<string, Run[]> {
    const rows = this.#database.prepare(RECENT_RUNS).all(perAgent) as {
      agent: string;
      run: string;
    }[];
    const byAgent = Map.groupBy(rows, (row) => row.agent).entries();
    return new Map(
      byAgent.map(([agent, own]) => [agent, own.map(({ run }) => JSON.parse(run) as Run)]),
    );
  }

  #recordOf(row: Record<string, SQLOutputValue>): DelegationRecord {
    const record: Record<string, unknown> = {};
    for (const column in row) if (row[column] !== null) record[column] = row[column];
    return Object.assign(record, this.#private.get(String(row.id))) as unknown as DelegationRecord;
  }
}

function mentions(record: DelegationRecord, lowerCaseText: string): boolean {
  const { id, alias, from, to, prompt, result, error } = record;
  const fields = [id, alias, from, to, prompt, result, error];
  return fields.some((field) => field?.toLowerCase().includes(lowerCaseText));
}
