import { appendFileSync, chmodSync, existsSync, renameSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { Refusal } from '../base/refusal.ts';
import { isSqliteError } from '../base/sqlite.ts';
import { MIGRATIONS } from './schema.ts';

const OWNER_ONLY = 0o600;
/** How long a write waits for another program, such as a database browser, to let go. */
const BUSY_WAIT_MS = 200;

const SETTINGS = `
  PRAGMA page_size = 16384;
  PRAGMA auto_vacuum = INCREMENTAL;
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = NORMAL;
  PRAGMA temp_store = MEMORY;
  PRAGMA journal_size_limit = ${64 * 1024 * 1024};
`;

/** Opens the database, ready for use. A damaged one is set aside, which `notice` then says. */
export function openDatabase(
  file: string,
  now: number,
  migrations = MIGRATIONS,
): { database: DatabaseSync; notice?: string } {
  try {
    return { database: connect(file, now, migrations) };
  } catch (error) {
    if (!isSqliteError(error, 'corrupt', 'not-a-database')) throw error;
    const kept = `${file}.damaged-${new Date(now).toISOString().replaceAll(':', '-')}`;
    for (const suffix of ['', '-wal', '-shm']) {
      if (existsSync(file + suffix)) renameSync(file + suffix, kept + suffix);
    }
    const notice = `The history database was damaged, so a new one was started. It is kept as ${kept}.`;
    return { database: connect(file, now, migrations), notice };
  }
}

export function inTransaction<Result>(database: DatabaseSync, work: () => Result): Result {
  database.exec('BEGIN IMMEDIATE');
  try {
    const result = work();
    database.exec('COMMIT');
    return result;
  } finally {
    if (database.isTransaction) database.exec('ROLLBACK');
  }
}

function connect(file: string, now: number, migrations: readonly string[]): DatabaseSync {
  // Made here rather than by SQLite, so that it is never readable by others. The WAL follows suit.
  appendFileSync(file, '', { mode: OWNER_ONLY });
  using onFailure = new DisposableStack();
  const database = onFailure.use(new DatabaseSync(file, { timeout: BUSY_WAIT_MS }));
  const version = Number(database.prepare('PRAGMA user_version').get()?.user_version);
  if (version > migrations.length) {
    const versions = `schema ${version}; this one reads up to ${migrations.length}`;
    const remedy = 'Update Flotilla, or move the file away.';
    throw new Refusal('conflict', `${file} is from a newer Flotilla (${versions}). ${remedy}`);
  }
  chmodSync(file, OWNER_ONLY);
  database.exec(SETTINGS);
  inTransaction(database, () => {
    for (const migration of migrations.slice(version)) database.exec(migration);
    database.exec(`PRAGMA user_version = ${migrations.length}`);
    interruptUnfinished(database, now);
  });
  onFailure.move();
  return database;
}

function interruptUnfinished(database: DatabaseSync, now: number): void {
  database
    .prepare(
      `UPDATE delegations
       SET status = 'interrupted', ended_at = ?, reason = 'Flotilla stopped before this ended'
       WHERE ended_at IS NULL`,
    )
    .run(now);
  database.exec(
    `UPDATE sessions SET state = 'interrupted'
     WHERE state NOT IN ('completed', 'failed', 'cancelled', 'interrupted');
     UPDATE ritual_runs SET status = 'interrupted' WHERE status IN ('queued', 'running')`,
  );
}
