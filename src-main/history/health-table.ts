import type { DatabaseSync } from 'node:sqlite';
import { excerpt } from '../base/truncate.ts';
import type { DelegationStatus } from '../plane/delegation.ts';
import type { DelegationTable } from './delegation-table.ts';
import { COLUMN, type DelegationRow } from './delegation-row.ts';
import { Statements } from './statements.ts';
import { Tally, type Ended } from './tally.ts';
import type { AgentHealth, Failure, HealthWindow, WindowHealth } from './views.ts';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const FAILURES_SHOWN = 5;

/** Each longer step is a multiple of the shortest. */
const WINDOWS = {
  hour: { spanMs: HOUR, stepMs: 2 * MINUTE },
  day: { spanMs: 24 * HOUR, stepMs: HOUR },
  week: { spanMs: 7 * 24 * HOUR, stepMs: 6 * HOUR },
} as const;

const VERDICTS: Partial<Record<DelegationStatus, Ended['verdict']>> = {
  completed: 'completed',
  failed: 'failed',
  timeout: 'failed',
  target_disconnected: 'failed',
};

const FAILURES = `
  SELECT rowid FROM delegations INDEXED BY delegations_failed
  WHERE agent = ? AND ended_at >= ?
    AND status IN ('failed', 'timeout', 'target_disconnected') AND started_at IS NOT NULL
  ORDER BY ended_at DESC, rowid DESC LIMIT ${FAILURES_SHOWN}`;

/** A tally for each agent and step of time, kept in the commit that stores the endings. */
export class HealthTable {
  readonly #sql: Statements;
  readonly #delegations: DelegationTable;

  constructor(database: DatabaseSync, delegations: DelegationTable) {
    this.#sql = new Statements(database);
    this.#delegations = delegations;
  }

  /** A delegation is written as ended only once. One that never started is nobody's work. */
  count(rows: readonly DelegationRow[]): void {
    const byAgent = new Map<string, Map<number, Tally>>();
    for (const row of rows) {
      const {
        [COLUMN.agent]: agent,
        [COLUMN.startedAt]: startedAt,
        [COLUMN.endedAt]: endedAt,
      } = row;
      if (startedAt === null || endedAt === null) continue;
      const steps = byAgent.getOrInsertComputed(agent, () => new Map());
      const at = stepOf(endedAt, WINDOWS.hour.stepMs);
      const tally = steps.getOrInsertComputed(at, () => new Tally());
      tally.count({
        verdict: VERDICTS[row[COLUMN.status]],
        milliseconds: Math.max(0, endedAt - startedAt),
        tokens: row[COLUMN.tokens],
        costUsd: row[COLUMN.costUsd],
      });
    }
    for (const [agent, steps] of byAgent) {
      for (const [at, tally] of steps) this.#store(agent, at, tally.toBytes());
    }
  }

  /** Of every agent that ended work in the week, or of the one with this id or name. */
  read(now: number, only?: string): AgentHealth[] {
    const weekAgo = sinceOf('week', now);
    const active = 'SELECT DISTINCT agent FROM health WHERE step = ? AND at >= ? ORDER BY agent';
    return this.#sql
      .column(active, WINDOWS.week.stepMs, weekAgo)
      .map(String)
      .filter((agent) => only === undefined || agent === only || agent.endsWith(`/${only}`))
      .map((agent) => ({
        agent,
        hour: this.#window(agent, 'hour', now),
        day: this.#window(agent, 'day', now),
        week: this.#window(agent, 'week', now),
        failures: this.#sql.numbers(FAILURES, agent, weekAgo).flatMap((row) => this.#failure(row)),
      }));
  }

  prune(now: number): void {
    for (const window of ['hour', 'day', 'week'] as const) {
      const old = 'DELETE FROM health WHERE step = ? AND at < ?';
      this.#sql.run(old, WINDOWS[window].stepMs, sinceOf(window, now));
    }
  }

  #store(agent: string, at: number, bytes: Uint8Array): void {
    for (const { stepMs } of Object.values(WINDOWS)) {
      const key = [stepMs, agent, stepOf(at, stepMs)];
      const earlier = 'SELECT tally FROM health WHERE step = ? AND agent = ? AND at = ?';
      const sum = new Tally().absorb(bytes);
      for (const stored of this.#sql.column(earlier, ...key)) sum.absorb(stored as Uint8Array);
      this.#sql.run('REPLACE INTO health VALUES (?, ?, ?, ?)', ...key, sum.toBytes());
    }
  }

  #window(agent: string, window: HealthWindow, now: number): WindowHealth {
    const { stepMs } = WINDOWS[window];
    const since = sinceOf(window, now);
    const steps = this.#sql
      .of('SELECT at, tally FROM health WHERE step = ? AND agent = ? AND at >= ? ORDER BY at')
      .all(stepMs, agent, since) as { at: number; tally: Uint8Array }[];
    const [whole, step] = [new Tally(), new Tally()];
    const series = steps.map(({ at, tally }) => {
      whole.absorb(tally);
      return { at, ...step.clear().absorb(tally).figures() };
    });
    return { ...whole.figures(), since, stepMs, series };
  }

  #failure(row: number): Failure | [] {
    const record = this.#delegations.at(row);
    if (!record) return [];
    const { id, status, session, error = '', endedAt: at = 0 } = record;
    return { id, at, status, session, cause: excerpt(error) || 'No cause was recorded.' };
  }
}

function stepOf(time: number, stepMs: number): number {
  return Math.floor(time / stepMs) * stepMs;
}

/** A window begins with a whole step, so it reaches a little further back than its name says. */
function sinceOf(window: HealthWindow, now: number): number {
  const { spanMs, stepMs } = WINDOWS[window];
  return stepOf(now - spanMs, stepMs);
}
