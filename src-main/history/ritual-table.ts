import { hash } from 'node:crypto';
import type { DatabaseSync, SQLOutputValue } from 'node:sqlite';
import type { StepAttempt, AttemptChange, RitualRun, RunQuery, RunStatus } from './ritual-run.ts';
import { Statements } from './statements.ts';

const SELECT = `
  SELECT status, record, (
    SELECT json_group_object(step || '/' || item, json(attempt))
    FROM ritual_attempts WHERE run = ritual_runs.id) AS changes
  FROM ritual_runs`;
const SAVE_ATTEMPTS = `
  REPLACE INTO ritual_attempts
  SELECT ?, value ->> 'step', value ->> 'item', value -> 'attempt' FROM json_each(?) ORDER BY key`;
const RUNS_PER_SLICE = 200;

const REMOVE = `
  DELETE FROM ritual_runs WHERE rowid IN (
    SELECT rowid FROM ritual_runs
    WHERE record ->> 'at' < ? AND status NOT IN ('queued', 'running')
      AND NOT EXISTS (SELECT 1 FROM delegations WHERE id = record ->> 'delegation')
    LIMIT ${RUNS_PER_SLICE})
  RETURNING unit, name, key`;

type Claim = Pick<RitualRun, 'unit' | 'name' | 'key'>;

export class RitualTable {
  readonly #sql: Statements;

  constructor(database: DatabaseSync) {
    this.#sql = new Statements(database);
  }

  claim(run: RitualRun): boolean {
    return !this.#isSpent(run) && this.#insert(run, 'DO NOTHING');
  }

  release(id: string): void {
    this.#sql.run('DELETE FROM ritual_runs WHERE id = ?', id);
  }

  save(run: RitualRun): void {
    this.#insert(run, '(id) DO UPDATE SET status = excluded.status, record = excluded.record');
  }

  saveAttempts(run: string, changes: readonly AttemptChange[]): void {
    this.#sql.run(SAVE_ATTEMPTS, run, JSON.stringify(changes));
  }

  get(id: string): RitualRun | undefined {
    const row = this.#sql.of(`${SELECT} WHERE id = ?`).get(id);
    return row && runOf(row);
  }

  list({ unit, name, key, limit }: RunQuery): RitualRun[] {
    if (name !== undefined && key !== undefined && this.#isSpent({ unit, name, key })) {
      const note = 'This was handled before, and its run is no longer kept.';
      return [{ id: '', unit, name, key, status: 'skipped', at: 0, note }];
    }
    const given = Object.entries({ unit, name, key }).filter(([, value]) => value !== undefined);
    const where = given.map(([column]) => `${column} = ?`).join(' AND ');
    const newest = this.#sql.of(`${SELECT} WHERE ${where} ORDER BY rowid DESC LIMIT ?`);
    return newest.all(...given.map(([, value = '']) => value), limit).map(runOf);
  }

  /** Removes some old runs whose work is gone, but keeps their claims. True if more may be left. */
  removeBefore(time: number): boolean {
    const removed = this.#sql.of(REMOVE).all(time) as Claim[];
    const keep = 'INSERT OR IGNORE INTO spent_claims VALUES (?)';
    for (const claim of removed) this.#sql.run(keep, digestOf(claim));
    return removed.length === RUNS_PER_SLICE;
  }

  states(unit: string): Map<string, unknown> {
    const rows = this.#sql.of('SELECT name, state FROM ritual_states WHERE unit = ?').all(unit);
    return new Map(rows.map(({ name, state }) => [String(name), JSON.parse(String(state))]));
  }

  saveState(unit: string, name: string, state: unknown): void {
    if (state === undefined) {
      this.#sql.run('DELETE FROM ritual_states WHERE unit = ? AND name = ?', unit, name);
    } else {
      const json = JSON.stringify(state);
      this.#sql.run('REPLACE INTO ritual_states VALUES (?, ?, ?)', unit, name, json);
    }
  }

  #isSpent(claim: Claim): boolean {
    const spent = this.#sql.of('SELECT 1 FROM spent_claims WHERE digest = ?');
    return spent.get(digestOf(claim)) !== undefined;
  }

  #insert(run: RitualRun, onConflict: string): boolean {
    const { id, unit, name, key, status } = run;
    const insert = `INSERT INTO ritual_runs VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT ${onConflict}`;
    const record = JSON.stringify(run);
    return this.#sql.run(insert, id, unit, name, key, status, record) > 0;
  }
}

function digestOf({ unit, name, key }: Claim): bigint {
  return hash('sha256', JSON.stringify([unit, name, key]), 'buffer').readBigInt64BE();
}

function runOf({ status, record, changes }: Record<string, SQLOutputValue>): RitualRun {
  const run = JSON.parse(String(record)) as RitualRun;
  const changed = JSON.parse(String(changes)) as Partial<Record<string, StepAttempt>>;
  const steps = run.steps?.map((step, place) => ({
    ...step,
    attempts: step.attempts.map((attempt, item) => changed[`${place}/${item}`] ?? attempt),
  }));
  return { ...run, ...(steps && { steps }), status: status as RunStatus };
}
