import type { DatabaseSync } from 'node:sqlite';
import type { Mask } from '../base/mask.ts';
import type { ChangeRecord } from '../registry/change.ts';
import type { ChangeQuery } from './messages.ts';
import { Statements } from './statements.ts';

const INSERT = 'INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?)';
const SELECT = `
  SELECT at, registry, name, action, author AS "by", fields FROM changes
  WHERE registry = coalesce(?, registry) AND name = coalesce(?, name)
  ORDER BY rowid DESC LIMIT ?`;

export class ChangeTable {
  readonly #mask: Mask;
  readonly #sql: Statements;

  constructor(database: DatabaseSync, mask: Mask) {
    this.#mask = mask;
    this.#sql = new Statements(database);
  }

  append(change: ChangeRecord): void {
    const { at, registry, name, action, by, fields } = this.#mask.data(change);
    this.#sql.run(INSERT, at, registry, name, action, by, JSON.stringify(fields));
  }

  list({ registry, name, limit }: ChangeQuery): ChangeRecord[] {
    const rows = this.#sql.of(SELECT).all(registry ?? null, name ?? null, limit);
    return rows.map(
      (row) =>
        ({ ...row, fields: JSON.parse(String(row.fields)) as string[] }) as unknown as ChangeRecord,
    );
  }
}
