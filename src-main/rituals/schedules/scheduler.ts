import type { Clock } from '../../base/clock.ts';
import { newId } from '../../base/ids.ts';
import type { Log } from '../../base/log.ts';
import { messageOf } from '../../base/refusal.ts';
import { Serial } from '../../base/serial.ts';
import type { RitualRun, RitualStore } from '../../history/ritual-run.ts';
import type { Dispatched } from '../job.ts';
import type { RunLog } from '../run-log.ts';
import { memorySchema, type Memory } from './memory.ts';
import { Rule } from './rule.ts';
import { UNIT, type Schedule } from './schema.ts';
import { inWords, SlotLog } from './slot-log.ts';
import { Timetable, type Due } from './timetable.ts';

/** A slot that is noticed later than this was missed. */
const LATE_MS = 60_000;
const MAX_QUEUED_RUNS = 10;

export interface SchedulerParts {
  readonly clock: Clock;
  readonly log: Log;
  readonly store: RitualStore;
  readonly runs: RunLog;
  /** A `late` run comes just after a sleep or a start, when its agent may not be back yet. */
  start(schedule: Schedule, late: boolean): Promise<Dispatched>;
  /** A schedule was taken up, or its memory has changed; `run` is the one that has just ended. */
  report(schedule: Schedule, memory: Memory, run?: RitualRun): void;
  /** A schedule is no longer in force. */
  withdraw(name: string): void;
}

type Occasion = 'on-time' | 'late' | 'by-hand';

interface Armed {
  schedule: Schedule;
  memory: Memory;
  slots?: Disposable;
}

/** One schedule's runs. It outlasts the schedule, whose file may go and come back during a run. */
interface Lane {
  readonly queue: Serial;
  /** The runs that are going or queued. */
  active: number;
}

/** Carries out each slot once. The claim in the database decides, whatever the clock does. */
export class Scheduler implements AsyncDisposable {
  readonly #parts: SchedulerParts;
  readonly #timetable: Timetable;
  readonly #slots: SlotLog;
  readonly #armed = new Map<string, Armed>();
  readonly #lanes = new Map<string, Lane>();
  readonly #tasks = new Set<Promise<unknown>>();
  /** From before this start, until the schedule is taken up or has gone. */
  readonly #stored: Map<string, unknown>;
  #halted = false;

  constructor(parts: SchedulerParts, stored: ReadonlyMap<string, unknown>) {
    this.#parts = parts;
    this.#stored = new Map(stored);
    this.#timetable = new Timetable(parts.clock);
    this.#slots = new SlotLog(parts);
  }

  /** A `broken` file keeps its memory, so that the slots it misses are owed once it is mended. */
  follow(schedules: readonly Schedule[], broken: readonly string[] = []): void {
    if (this.#halted) return;
    const names = new Set(schedules.map(({ name }) => name));
    const mendable = new Set(broken);
    for (const name of [...this.#armed.keys(), ...this.#stored.keys()]) {
      if (names.has(name)) continue;
      const armed = this.#armed.get(name);
      armed?.slots?.[Symbol.dispose]();
      this.#armed.delete(name);
      this.#parts.withdraw(name);
      if (!mendable.has(name)) {
        this.#stored.delete(name);
        this.#track(this.#parts.store.saveRitualState(UNIT, name, undefined));
      } else if (armed) {
        this.#stored.set(name, armed.memory);
      }
    }
    for (const schedule of schedules) this.#arm(schedule);
  }

  isStopped(name: string): boolean {
    const armed = this.#armed.get(name);
    return armed !== undefined && armed.memory.failures >= armed.schedule.maxFailures;
  }

  remember(name: string, change: Partial<Memory>, run?: RitualRun): void {
    const armed = this.#armed.get(name);
    if (!armed) return;
    armed.memory = { ...armed.memory, ...change };
    if (!this.isStopped(name)) armed.memory.skipping = undefined;
    this.#track(this.#parts.store.saveRitualState(UNIT, name, armed.memory));
    this.#parts.report(armed.schedule, armed.memory, run);
  }

  /** Absent if no such schedule is in force. */
  async runNow(name: string): Promise<RitualRun | undefined> {
    const armed = this.#armed.get(name);
    return armed && this.#fire(armed.schedule, this.#slots.runByHand(name), 'by-hand');
  }

  halt(): void {
    this.#halted = true;
    this.#timetable[Symbol.dispose]();
  }

  /** Resolves when no run is going and all is stored. */
  async settled(): Promise<void> {
    while (this.#tasks.size > 0) await Promise.all(this.#tasks);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.halt();
    await this.settled();
  }

  #arm(schedule: Schedule): void {
    const { name, timezone } = schedule;
    const known = this.#armed.get(name);
    if (known?.schedule === schedule) return;
    const now = this.#parts.clock.now();
    const words = `${schedule.schedule} ${timezone ?? ''}`;
    const earlier = known?.memory ?? memorySchema.safeParse(this.#stored.get(name)).data;
    const kept = earlier?.rule === words ? earlier : undefined;
    const memory = kept ?? { rule: words, since: now, failures: 0 };
    const armed: Armed = Object.assign(known ?? {}, { schedule, memory });
    this.#stored.delete(name);
    this.#armed.set(name, armed);
    // An edit is the person's answer to whatever made it fail.
    if (known || !kept) this.remember(name, { failures: 0 });
    else this.#parts.report(schedule, memory);

    const rule = new Rule(schedule.schedule, timezone);
    armed.slots?.[Symbol.dispose]();
    armed.slots = this.#timetable.follow(rule, memory.since, (due) =>
      this.#track(this.#serve(armed, due)),
    );
    if (!kept && rule.once !== undefined && rule.once <= now) {
      this.#track(this.#slots.missed(schedule, rule.once, 'Its time had passed when it was saved'));
    }
  }

  async #serve(armed: Armed, due: Due): Promise<void> {
    const { schedule, memory } = armed;
    if (this.isStopped(schedule.name)) {
      const skipping = memory.skipping ?? { id: newId(), first: due.first };
      this.remember(schedule.name, { since: due.latest, skipping });
      await this.#slots.skippedWhileStopped(schedule, skipping, due);
    } else {
      await this.#serveLatest(schedule, due);
      this.remember(schedule.name, { since: due.latest });
    }
  }

  async #serveLatest(schedule: Schedule, { first, latest }: Due): Promise<void> {
    const slots = this.#slots;
    const isLate = this.#parts.clock.now() - latest > LATE_MS;
    const slot = (time: number): string => inWords(time, schedule);
    if (first < latest) {
      const range = `from ${slot(first)} to before ${slot(latest)}`;
      await slots.missed(schedule, first, `Missed the slots ${range}`);
    }
    if (!isLate) {
      await this.#fire(schedule, slots.runFor(schedule, latest), 'on-time');
    } else if (schedule.missed === 'skip') {
      await slots.missed(schedule, latest, `Missed the slot of ${slot(latest)}`);
    } else {
      const run = slots.runFor(schedule, latest, `Late, for ${slot(latest)}`);
      await this.#fire(schedule, run, 'late');
    }
  }

  async #fire({ name, overlap }: Schedule, run: RitualRun, occasion: Occasion): Promise<RitualRun> {
    const { runs } = this.#parts;
    const lane = this.#lanes.getOrInsertComputed(name, () => ({ queue: new Serial(), active: 0 }));
    const room = overlap === 'queue' ? 1 + MAX_QUEUED_RUNS : 1;
    if (lane.active >= room) {
      const note =
        room === 1 ? 'The last run was still going' : `${MAX_QUEUED_RUNS} runs were queued already`;
      const skipped = { ...run, status: 'skipped', note } as const;
      await runs.claim(skipped);
      return skipped;
    }
    lane.active++;
    const claim = runs.claim(run);
    const carriedOut = lane.queue.run(async () => {
      if (await claim) await this.#carryOut(run, occasion);
    });
    this.#track(carriedOut.finally(() => lane.active--));
    await claim;
    return run;
  }

  async #carryOut(claimed: RitualRun, occasion: Occasion): Promise<void> {
    const { runs, clock } = this.#parts;
    if (this.#halted) return;
    const schedule = this.#armed.get(claimed.name)?.schedule;
    if (!schedule || (occasion !== 'by-hand' && this.isStopped(claimed.name))) {
      const note = `The schedule ${schedule ? 'stopped' : 'was turned off'} while this run was queued`;
      await runs.save({ ...claimed, status: 'skipped', note });
      return;
    }
    let run: RitualRun;
    try {
      const { work, ended } = await this.#parts.start(schedule, occasion === 'late');
      await runs.save({
        ...claimed,
        status: 'running',
        delegation: work.id,
        session: work.session,
      });
      const { status, session } = await ended;
      run = { ...claimed, status, delegation: work.id, session, endedAt: clock.now() };
    } catch (error) {
      run = { ...claimed, status: this.#refusedAs, note: messageOf(error), endedAt: clock.now() };
    }
    await runs.save(run);
    if (run.status === 'cancelled' || run.status === 'interrupted') return;
    const failures =
      run.status === 'completed' ? 0 : (this.#armed.get(run.name)?.memory.failures ?? 0) + 1;
    this.remember(
      run.name,
      { failures, unread: schedule.deliver === 'inbox' ? run.id : undefined },
      run,
    );
  }

  /** A fleet that is quitting refuses all work, which is no fault of the schedule's. */
  get #refusedAs(): RitualRun['status'] {
    return this.#halted ? 'interrupted' : 'failed';
  }

  #track(task: Promise<unknown>): void {
    const tracked = task
      .catch((error: unknown) =>
        this.#parts.log.error({ err: error }, 'a schedule could not be stored'),
      )
      .finally(() => this.#tasks.delete(tracked));
    this.#tasks.add(tracked);
  }
}
