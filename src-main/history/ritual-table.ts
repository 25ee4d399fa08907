import type { DatabaseSync, SQLOutputValue } from 'node:sqlite';
import type { RitualRun, RunQuery, RunStatus } from './ritual-run.ts';

const SELECT = 'SELECT status, record FROM ritual_runs';

export class RitualTable {
  readonly #database: DatabaseSync;

  constructor(database: DatabaseSync) {
    this.#database = database;
  }

  claim(run: RitualRun): boolean {
    return this.#insert(run, 'DO NOTHING');
  }

  save(run: RitualRun): void {
    this.#insert(run, '(id) DO UPDATE SET status = excluded.status, record = excluded.record');
  }

  get(id: string): RitualRun | undefined {
    const row = this.#database.prepare(`${SELECT} WHERE id = ?`).get(id);
    return row && runOf(row);
  }

  list({ unit, name, key, limit }: RunQuery): RitualRun[] {
    const given = Object.entries({ unit, name, key }).filter(([, value]) => value !== undefined);
    const where = given.map(([column]) => `${column} = ?`).join(' AND ');
    const newest = this.#database.prepare(`${SELECT} WHERE ${where} ORDER BY rowid DESC LIMIT ?`);
    return newest.all(...given.map(([, value = '']) => value), limit).map(runOf);
  }

  states(unit: string): Map<string, unknown> {
    const rows = this.#database
      .prepare('SELECT name, state FROM ritual_states WHERE unit = ?')
      .all(unit);
    return new Map(rows.map(({ name, state }) => [String(name), JSON.parse(String(state))]));
  }

  saveState(unit: string, name: string, state: unknown): void {
    if (state === undefined) {
      this.#database
        .prepare('DELETE FROM ritual_states WHERE unit = ? AND name = ?')
        .run(unit, name);
    } else {
      const json = JSON.stringify(state);
      this.#database.prepare('REPLACE INTO ritual_states VALUES (?, ?, ?)').run(unit, name, json);
    }
  }

  #insert(run: RitualRun, onConflict: string): boolean {
    const { id, unit, name, key, status } = run;
    const insert = `INSERT INTO ritual_runs VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT ${onConflict}`;
    const record = JSON.stringify(run);
    return this.#database.prepare(insert).run(id, unit, name, key, status, record).changes > 0;
  }
}

function runOf({ status, record }: Record<string, SQLOutputValue>): RitualRun {
  return { ...(JSON.parse(String(record)) as RitualRun), status: status as RunStatus };
}
