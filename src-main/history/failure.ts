import { statfsSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf } from '../base/refusal.ts';
import { isSqliteError } from '../base/sqlite.ts';

/** Why the database failed, in words that say what to do. */
export function causeOf(error: unknown, file: string): string {
  // With no room for its shared memory, SQLite says only "disk I/O error".
  const isFull =
    isSqliteError(error, 'full') ||
    (isSqliteError(error, 'io') && statfsSync(dirname(file)).bavail === 0);
  if (isFull) return 'the disk is full. Free some space on it.';
  if (!isSqliteError(error, 'corrupt', 'not-a-database')) return messageOf(error);
  return 'the database is damaged. Quit Flotilla and move the file away, to start a new one.';
}
