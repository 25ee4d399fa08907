import type { SchedulePort, SchedulePreview } from '../../api/rituals.ts';
import { sleep, type Clock } from '../../base/clock.ts';
import { differs } from '../../base/raises.ts';
import { messageOf, Refusal } from '../../base/refusal.ts';
import type { RitualRun } from '../../history/ritual-run.ts';
import { locate, placesOf } from '../../plane/locate.ts';
import type { EntryStatus, Findings, Kind, KindParts, Steward } from '../../registry/kind.ts';
import { dispatch, targetOf, type DispatchParts } from '../job.ts';
import { RunLog } from '../run-log.ts';
import { Reports, type ReportsParts } from './reports.ts';
import { Rule } from './rule.ts';
import { Scheduler } from './scheduler.ts';
import { scheduleSchema, UNIT, type Schedule } from './schema.ts';

const RUNS_PREVIEWED = 5;
/** The library's wording ends in what goes without saying: "Every 5 minutes, every hour, every day". */
const OBVIOUS = /(, every (minute|hour))+, every day$/;
/** Dial-in clients back off for up to 30 s between tries to reconnect. */
const AGENT_GRACE_SECS = 60;

type Needs = DispatchParts & ReportsParts & { readonly clock: Clock };
type Parts = Needs & KindParts<Schedule>;

export const scheduleKind: Kind<Schedule, Needs, Schedules> = {
  unit: UNIT,
  title: 'Schedules',
  noun: 'schedule',
  schema: scheduleSchema,
  runs: ['target', 'prompt', 'workflow', 'inputs'],
  rights: { channel: differs, schedule: differs },
  open: (parts) => new Schedules(parts),
};

class Schedules implements Steward<Schedule>, SchedulePort {
  readonly #parts: Parts;
  readonly #runs: RunLog;
  readonly #owned = new AsyncDisposableStack();
  readonly #halted = new AbortController();
  #scheduler?: Scheduler;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#runs = new RunLog(parts, UNIT);
  }

  /** Called once the fleet is whole, so that a missed slot finds its agent and the tools. */
  async start(): Promise<void> {
    const parts = this.#parts;
    const { history, bus, registry } = parts;
    const reports = new Reports(parts, (name, change) => scheduler.remember(name, change));
    const scheduler = new Scheduler(
      {
        ...parts,
        store: history.rituals,
        runs: this.#runs,
        start: async (schedule, late) => {
          if (late) await this.#awaitAgent(schedule);
          return dispatch(parts, `schedule:${schedule.name}`, schedule);
        },
        report: (...news) => reports.report(...news),
        withdraw: (name) => reports.withdrawStop(name),
      },
      await history.rituals.ritualStates(UNIT),
    );
    this.#scheduler = this.#owned.use(scheduler);
    const follow = (): void => {
      const broken = registry
        .rows()
        .flatMap(({ name, state }) => (state === 'invalid' ? name : []));
      scheduler.follow(registry.entries(), broken);
    };
    this.#owned.use(bus.on('registry.changed', ({ unit }) => unit === UNIT && follow()));
    follow();
  }

  /** From now on a slot waits for the next start, since the fleet would refuse it. */
  halt(): void {
    this.#halted.abort();
    this.#scheduler?.halt();
  }

  async runNow(name: string): Promise<RitualRun> {
    const run = await this.#scheduler?.runNow(name);
    if (run) return run;
    throw new Refusal('not-found', `No schedule ${name} is in force.`);
  }

  async preview(schedule: string, timezone?: string): Promise<SchedulePreview> {
    const { default: cronstrue } = await import('cronstrue');
    try {
      const rule = new Rule(schedule, timezone);
      const next: number[] = [];
      for (
        let at = rule.next(this.#parts.clock.now());
        at !== undefined && next.length < RUNS_PREVIEWED;
        at = rule.next(at)
      ) {
        next.push(at);
      }
      const words =
        rule.once === undefined
          ? cronstrue
              .toString(schedule, { use24HourTimeFormat: true, verbose: true })
              .replace(OBVIOUS, '')
          : 'Once';
      return { words, next };
    } catch (error) {
      throw new Refusal('invalid', `schedule: ${messageOf(error)}`);
    }
  }

  /** Starts nothing: it shows when the schedule would run, and who would do the work. */
  async test(entry: Schedule): Promise<Findings> {
    const { words, next } = await this.preview(entry.schedule, entry.timezone);
    const { members } = locate(this.#parts.roster, targetOf(entry));
    const format = new Intl.DateTimeFormat(undefined, {
      dateStyle: 'full',
      timeStyle: 'long',
      timeZone: entry.timezone,
    });
    return {
      facts: [
        { label: 'When', value: words },
        { label: 'Goes to', value: members.map(({ id }) => id).join(' or ') },
      ],
      groups: [{ title: 'Next runs', items: next.map((at) => ({ id: format.format(at) })) }],
    };
  }

  statusOf(name: string): EntryStatus {
    const lastError = this.#scheduler?.isStopped(name)
      ? 'Stopped after repeated failures.'
      : undefined;
    return { reachability: 'unknown', lastError, runs: this.#runs.recent(name) };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#runs.loaded;
    await this.#owned.disposeAsync();
  }

  async #awaitAgent(schedule: Schedule): Promise<void> {
    const { roster, clock } = this.#parts;
    for (let waited = 0; waited < AGENT_GRACE_SECS && !this.#halted.signal.aborted; waited++) {
      if (placesOf(roster, targetOf(schedule)).length > 0) return;
      await sleep(clock, 1000, this.#halted.signal);
    }
  }
}
