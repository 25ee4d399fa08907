import { mkdirSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import type { Home } from './home.ts';
import { messageOf, Refusal } from './refusal.ts';
import { isSqliteError } from './sqlite.ts';

/**
 * Claims the home for this process. SQLite's lock belongs to the operating system, so it ends with
 * the process, however that ends, and children do not inherit it.
 */
export function lockHome(home: Home): Disposable {
  using onFailure = new DisposableStack();
  try {
    mkdirSync(home.root, { recursive: true, mode: 0o700 });
    const lock = onFailure.use(new DatabaseSync(home.lockFile));
    // IMMEDIATE has exactly one winner; two that race for EXCLUSIVE can both lose.
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE');
    return onFailure.move();
  } catch (error) {
    throw isSqliteError(error, 'busy')
      ? new Refusal(
          'conflict',
          `Another Flotilla is already running for this FLOTILLA_HOME (${home.root}). ` +
            'Quit it, or set FLOTILLA_HOME to another folder.',
        )
      : new Refusal('unavailable', `Cannot lock ${home.lockFile}: ${messageOf(error)}`);
  }
}
