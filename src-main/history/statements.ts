import type { DatabaseSync, SQLInputValue, StatementSync } from 'node:sqlite';

/** Prepares each statement once, when it is first used. */
export class Statements {
  readonly #database: DatabaseSync;
  readonly #prepared = new Map<string, StatementSync>();

  constructor(database: DatabaseSync) {
    this.#database = database;
  }

  of(sql: string): Pick<StatementSync, 'get' | 'all' | 'iterate'> {
    return this.#prepare(sql);
  }

  /** Gives how many rows it changed. */
  run(sql: string, ...values: SQLInputValue[]): number {
    const statement = this.#prepare(sql);
    // Node reports the last row id of any table, and throws if it needs more than 53 bits.
    statement.setReadBigInts(true);
    return Number(statement.run(...values).changes);
  }

  /** The first column of each row. */
  column(sql: string, ...values: SQLInputValue[]): unknown[] {
    return this.of(sql)
      .all(...values)
      .map((row) => Object.values(row)[0]);
  }

  numbers(sql: string, ...values: SQLInputValue[]): number[] {
    return this.column(sql, ...values).map(Number);
  }

  /** 0 where there is no row, or NULL. */
  number(sql: string, ...values: SQLInputValue[]): number {
    return this.numbers(sql, ...values)[0] ?? 0;
  }

  #prepare(sql: string): StatementSync {
    return this.#prepared.getOrInsertComputed(sql, () => this.#database.prepare(sql));
  }
}
