import type { Clock } from '../../base/clock.ts';
import { newId } from '../../base/ids.ts';
import type { RitualRun } from '../../history/ritual-run.ts';
import type { RunLog } from '../run-log.ts';
import type { Memory } from './memory.ts';
import { UNIT, type Schedule } from './schema.ts';
import type { Due } from './timetable.ts';

/** Makes the runs that stand for slots, and records the slots that start no work. */
export class SlotLog {
  readonly #clock: Clock;
  readonly #runs: RunLog;

  constructor({ clock, runs }: { readonly clock: Clock; readonly runs: RunLog }) {
    this.#clock = clock;
    this.#runs = runs;
  }

  /** Its key is the slot, which can therefore be claimed only once. */
  runFor({ name }: Schedule, slot: number, note?: string): RitualRun {
    return this.#runOf(name, new Date(slot).toISOString(), note);
  }

  runByHand(name: string): RitualRun {
    return this.#runOf(name, newId(), 'Run by hand');
  }

  async missed(schedule: Schedule, slot: number, note: string): Promise<void> {
    await this.#runs.claim({ ...this.runFor(schedule, slot, note), status: 'missed' });
  }

  /** Extends one record, since a schedule that fires each second may stay stopped for months. */
  async skippedWhileStopped(
    schedule: Schedule,
    { id, first }: NonNullable<Memory['skipping']>,
    { latest }: Due,
  ): Promise<void> {
    const [from, to] = [inWords(first, schedule), inWords(latest, schedule)];
    const slots = first < latest ? `the slots from ${from} to ${to}` : `the slot of ${from}`;
    const run = this.#runOf(schedule.name, id, `Stopped, so it skipped ${slots}`);
    await this.#runs.save({ ...run, id, at: first, status: 'skipped' });
  }

  #runOf(name: string, key: string, note?: string): RitualRun {
    return { id: newId(), unit: UNIT, name, key, status: 'queued', at: this.#clock.now(), note };
  }
}

/** On the schedule's own clock. */
export function inWords(time: number, { timezone: timeZone }: Schedule): string {
  return new Date(time).toLocaleString(undefined, {
    dateStyle: 'medium',
    timeStyle: 'long',
    hourCycle: 'h23',
    timeZone,
  });
}
