import type { DatabaseSync, StatementSync } from 'node:sqlite';
import type { Mask } from '../base/mask.ts';
import type { ChangeRecord } from '../registry/change.ts';
import type { ChangeQuery } from './messages.ts';

const SELECT = `
  SELECT at, registry, name, action, author AS "by", fields FROM changes
  WHERE registry = coalesce(?, registry) AND name = coalesce(?, name)
  ORDER BY rowid DESC LIMIT ?`;

export class ChangeTable {
  readonly #mask: Mask;
  readonly #insert: StatementSync;
  readonly #select: StatementSync;

  constructor(database: DatabaseSync, mask: Mask) {
    this.#mask = mask;
    this.#insert = database.prepare('INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?)');
    this.#select = database.prepare(SELECT);
  }

  append(change: ChangeRecord): void {
    const { at, registry, name, action, by, fields } = this.#mask.data(change);
    this.#insert.run(at, registry, name, action, by, JSON.stringify(fields));
  }

  list({ registry, name, limit }: ChangeQuery): ChangeRecord[] {
    const rows = this.#select.all(registry ?? null, name ?? null, limit);
    return rows.map(
      (row) =>
        ({ ...row, fields: JSON.parse(String(row.fields)) as string[] }) as unknown as ChangeRecord,
    );
  }
}
