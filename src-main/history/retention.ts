import type { DatabaseSync } from 'node:sqlite';
import type { SessionState } from '../sessions/view.ts';
import { IN_TREE } from './delegation-table.ts';
import type { Chores } from './messages.ts';
import type { RitualTable } from './ritual-table.ts';
import type { SearchIndex } from './search-index.ts';
import { Statements } from './statements.ts';

/** Whoever waited for work has this long to read its outcome, however full history is. */
const GRACE_MS = 10_000;
const PAGES_PER_SHRINK = 256;
/** So many free pages are left in the file for new rows. */
const SPARE_PAGES = 64;

const NEXT = `
  SELECT rowid AS row, root_id AS rootId, created_at AS createdAt FROM delegations
  WHERE rowid > ? ORDER BY rowid LIMIT 1`;

const TREE = `
  SELECT delegations.rowid AS row, delegations.id, session, ended_at AS endedAt,
    state NOT IN ('completed', 'failed', 'cancelled') AS unfinished, state
  FROM delegations LEFT JOIN sessions ON sessions.id = session WHERE ${IN_TREE}`;

interface TreeRow {
  row: number;
  id: string;
  session: string | null;
  endedAt: number | null;
  unfinished: number | null;
  state: SessionState | null;
}

/** Removes the oldest trees, each one whole, and never one that is live or on offer. */
export class Retention {
  readonly #database: DatabaseSync;
  readonly #sql: Statements;
  readonly #index: SearchIndex;
  readonly #rituals: RitualTable;
  /** How far this pass has come, so that the next slice need not look at what was spared. */
  #passed = 0;

  constructor(database: DatabaseSync, index: SearchIndex, rituals: RitualTable) {
    this.#database = database;
    this.#sql = new Statements(database);
    this.#index = index;
    this.#rituals = rituals;
  }

  /** Works while there is time. True if more is left. */
  enforce({ limits, now, offered }: Chores, hasTime: () => boolean): boolean {
    if (!limits) return false;
    const { maxAgeMs, maxBytes } = limits;
    const expired = now - maxAgeMs;
    const isOver = (): boolean => this.#bytesInUse > maxBytes;
    this.#sql.run('DELETE FROM changes WHERE at < ?', expired);
    // Merging the index may free enough, and loses nothing.
    if (isOver() && this.#index.compact() && !hasTime()) return true;

    // Expired work always goes. Newer work, up to the horizon, goes only while the file is too large.
    const horizon = isOver() ? now - GRACE_MS : expired;
    const isDue = (time: number): boolean => time < horizon && (time < expired || isOver());
    const gone: number[] = [];
    let reached = this.#removeNext(horizon, offered, gone);
    while (hasTime() && isDue(reached)) reached = this.#removeNext(horizon, offered, gone);
    this.#index.forget(gone);
    const more = isDue(reached);
    if (!more) this.#passed = 0;
    const runsLeft = this.#rituals.removeBefore(Math.min(reached, horizon));
    return more || runsLeft || this.#shrink();
  }

  get #bytesInUse(): number {
    const pages = this.#sql.number('PRAGMA page_count') - this.#freePages;
    return pages * this.#sql.number('PRAGMA page_size');
  }

  get #freePages(): number {
    return this.#sql.number('PRAGMA freelist_count');
  }

  /** Removes the next tree if it ended before the horizon, and gives the time that it has come to. */
  #removeNext(horizon: number, offered: Chores['offered'], gone: number[]): number {
    const next = this.#sql.of(NEXT).get(this.#passed);
    if (!next) return Infinity;
    this.#passed = Number(next.row);
    const tree = this.#sql.of(TREE).all(String(next.rootId)) as unknown as TreeRow[];
    const isWanted = ({ session, state, unfinished }: TreeRow): boolean =>
      state === 'interrupted' && offered ? offered.has(session ?? '') : Boolean(unfinished);
    if (tree.every((work) => (work.endedAt ?? Infinity) < horizon && !isWanted(work))) {
      for (const work of tree) {
        this.#remove(work);
        gone.push(work.row);
      }
    }
    return Number(next.createdAt);
  }

  /** A session goes with its last turn. */
  #remove({ row, id, session }: TreeRow): void {
    this.#sql.run('DELETE FROM delegations WHERE rowid = ?', row);
    if (session === null) return;
    this.#sql.run('DELETE FROM calls WHERE delegation = ?', id);
    if (this.#sql.number('SELECT 1 FROM delegations WHERE session = ? LIMIT 1', session)) return;
    this.#sql.run('DELETE FROM transcript WHERE session = ?', session);
    this.#sql.run('DELETE FROM sessions WHERE id = ?', session);
  }

  /** Gives free pages back to the disk. True if more is left. */
  #shrink(): boolean {
    const free = this.#freePages;
    if (free <= SPARE_PAGES) return false;
    this.#database.exec(`PRAGMA incremental_vacuum(${PAGES_PER_SHRINK})`);
    return this.#freePages < free;
  }
}
