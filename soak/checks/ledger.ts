import { DatabaseSync } from 'node:sqlite';
import type { Status } from '../../src-main/api/views.ts';
import { rest } from '../http.ts';
import type { Life, Machine } from '../machine.ts';
import { eventually } from '../patience.ts';
import { demand } from '../report.ts';

export interface Outcome {
  readonly status: string;
  readonly result?: string | null;
}

interface Row extends Outcome {
  readonly alias: string;
  readonly session: string | null;
  /** Its start, which has the job's token. */
  readonly prompt: string;
}

/** What a delegation is known by: /mcp gives no id, and a session's start gives none for its turn. */
type Key = `${'alias' | 'session' | 'token'} ${string}`;

/** A prompt for a worker is a manner and then the token. */
const TOKEN = /(?<=^\w+ )job-\d+/;
const BUSY_WAIT_MS = 30_000;

/** What Flotilla has promised to keep, to be compared with the database itself. */
export class Ledger {
  readonly #machine: Machine;
  /** Without an outcome, only the work is promised. */
  readonly #promised = new Map<Key, Outcome | undefined>();
  /** Outcomes are told at once and stored with the next batch, so a kill may still take these. */
  #unsettled: { life: Life; key: Key; outcome: Outcome }[] = [];
  /** The ending of each delegation that an audit has seen, which must never change. */
  readonly #endings = new Map<string, string>();

  constructor(machine: Machine) {
    this.#machine = machine;
  }

  get size(): number {
    return this.#promised.size;
  }

  stored(key: Key, outcome?: Outcome): void {
    this.#promised.set(key, outcome && { status: outcome.status, result: outcome.result });
  }

  told(life: Life, key: Key, outcome: Outcome): void {
    this.#unsettled.push({ life, key, outcome });
  }

  /** A read of history writes all that came before it, unless a warning says that writing fails. */
  async settle(): Promise<boolean> {
    const life = await this.#machine.life();
    const due = new Set(this.#unsettled.filter((entry) => entry.life === life));
    await rest(life, 'GET /delegations?limit=1');
    const { warnings } = await rest<Status>(life, 'GET /status');
    if (warnings.some((warning) => /history/i.test(warning))) return false;
    for (const { key, outcome } of due) this.stored(key, outcome);
    this.#unsettled = this.#unsettled.filter((entry) => !due.has(entry) && !entry.life.doomed);
    return true;
  }

  /** For a fleet that has had its faults mended, and has been given no more work. */
  async audit(): Promise<void> {
    const stuck = (): string => 'History is still not being written';
    await eventually('stored', stuck, () => this.settle());
    using database = new DatabaseSync(this.#machine.home.database, {
      readOnly: true,
      timeout: BUSY_WAIT_MS,
    });
    const health = String(database.prepare('PRAGMA quick_check').get()?.quick_check);
    demand(health === 'ok', 'stored', `The database is damaged: ${health}`);

    const unfinished = database.prepare('SELECT alias FROM delegations WHERE ended_at IS NULL');
    await eventually(
      'one outcome',
      () => `These have no outcome: ${JSON.stringify(unfinished.all())}`,
      () => !unfinished.get(),
    );
    const rows = database
      .prepare(
        `SELECT alias, session, status, result, substr(prompt, 1, 40) AS prompt FROM delegations
         WHERE ended_at IS NOT NULL ORDER BY rowid`,
      )
      .all() as unknown as Row[];
    this.#compare(rows);
  }

  #compare(rows: readonly Row[]): void {
    const found = new Map<Key, Row>();
    for (const row of rows) {
      found.set(`alias ${row.alias}`, row).set(`session ${row.session ?? ''}`, row);
      found.set(`token ${TOKEN.exec(row.prompt)?.[0] ?? ''}`, row);
    }
    for (const [key, outcome] of this.#promised) {
      const row = found.get(key);
      demand(row !== undefined, 'stored', `The delegation with the ${key} is lost`);
      if (!outcome) continue;
      const agrees = row.status === outcome.status && row.result === (outcome.result ?? null);
      const told = `${JSON.stringify(outcome)}, and is stored as ${JSON.stringify(row)}`;
      demand(agrees, 'stored', `The delegation with the ${key} ended as ${told}`);
    }
    for (const [alias, ending] of this.#endings) {
      const status = found.get(`alias ${alias}`)?.status ?? 'lost';
      demand(status === ending, 'stored', `${alias} was ${ending}, and is now ${status}`);
    }
    for (const { alias, status } of rows) this.#endings.set(alias, status);
  }
}
