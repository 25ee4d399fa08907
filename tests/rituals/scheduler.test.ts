import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import type { Clock } from '../../src-main/base/clock.ts';
import { History } from '../../src-main/history/history.ts';
import type { Dispatched } from '../../src-main/rituals/job.ts';
import { RunLog } from '../../src-main/rituals/run-log.ts';
import { Scheduler } from '../../src-main/rituals/schedules/scheduler.ts';
import { scheduleSchema } from '../../src-main/rituals/schedules/schema.ts';
import { temporaryFolder } from '../support/folder.ts';
import { baseParts } from '../support/stores.ts';

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];

/** Like a laptop's: timers count only the time that it is awake, and the wall clock can be set. */
class Laptop implements Clock {
  wall: number;
  looks = 0;
  #awake = 0;
  readonly #timers = new Map<() => void, number>();

  constructor(wall: number) {
    this.wall = wall;
  }

  now = () => this.wall;
  monotonic = () => this.#awake;
  every = (): Disposable => expect.unreachable('the scheduler sets no interval');

  after(milliseconds: number, action: () => void) {
    this.#timers.set(action, this.#awake + milliseconds);
    return { [Symbol.dispose]: () => void this.#timers.delete(action) };
  }

  /** Stays awake, awaiting `settle` after each timer. */
  async run(milliseconds: number, settle: () => Promise<void>) {
    const end = this.#awake + milliseconds;
    for (;;) {
      const [action, at] = [...this.#timers].sort((a, b) => a[1] - b[1])[0] ?? [];
      const until = Math.min(at ?? end, end);
      this.wall += until - this.#awake;
      this.#awake = until;
      if (!action || at! > end) return;
      this.#timers.delete(action);
      this.looks++;
      action();
      await settle();
    }
  }
}

async function openHistory() {
  const parts = baseParts();
  const history = await History.open({
    ...parts,
    file: join(await temporaryFolder(), 'db'),
    isPrivate: () => false,
  });
  onTestFinished(() => history[Symbol.asyncDispose]());
  return { ...parts, history };
}

let serial = 0;

async function scheduled(
  parts: Awaited<ReturnType<typeof openHistory>>,
  from: string,
  entry: object,
  count = 1,
) {
  const clock = new Laptop(Date.parse(from));
  const store = parts.history.rituals;
  const job = { target: { name: 'w' }, prompt: 'go', timezone: 'Europe/Berlin' };
  const schedules = Array.from({ length: count }, () =>
    scheduleSchema.parse({ name: `s${++serial}`, ...job, ...entry }),
  );
  const started: number[] = [];
  const outcome = { status: 'completed' };
  const start = () => {
    started.push(clock.wall);
    const ended = Promise.resolve(outcome);
    return Promise.resolve({ work: { id: 'work' }, ended } as Dispatched);
  };
  const boot = async () => {
    const runs = new RunLog(parts, 'schedules');
    const fresh = new Scheduler(
      { ...parts, clock, store, runs, start, report: () => undefined, withdraw: () => undefined },
      await store.ritualStates('schedules'),
    );
    fresh.follow(schedules);
    return fresh;
  };
  let scheduler = await boot();
  return {
    clock,
    started,
    outcome,
    startAgain: () => scheduler.remember(schedules[0]!.name, { failures: 0 }),
    awake: (milliseconds: number) => clock.run(milliseconds, () => scheduler.settled()),
    restart: async (offFor: number) => {
      await scheduler[Symbol.asyncDispose]();
      clock.wall += offFor;
      scheduler = await boot();
    },
    runs: async () =>
      (await store.runs({ unit: 'schedules', name: schedules[0]!.name, limit: 1000 })).reverse(),
  };
}

test('whatever the clock and restarts do, no slot fires twice, and none that comes while awake is lost', async () => {
  const parts = await openHistory();
  const event = fc.record({
    type: fc.constantFrom('awake', 'awake', 'sleep', 'back', 'restart'),
    minutes: fc.integer({ min: 1, max: 150 }),
  });
  const from = fc.constantFrom('2027-03-27T22:00:07Z', '2027-10-30T22:00:07Z');
  await fc.assert(
    fc.property(
      from,
      fc.constantFrom('run-once', 'skip'),
      fc.array(event, { maxLength: 10 }),
      async (start, missed, events) => {
        const { clock, started, awake, restart, runs } = await scheduled(parts, start, {
          schedule: '*/30 * * * *',
          missed,
        });
        const owed = new Set<string>();
        let furthest = clock.wall;
        for (const { type, minutes } of events) {
          const span = minutes * MINUTE;
          if (type === 'sleep') clock.wall += span;
          if (type === 'back') clock.wall -= span;
          if (type === 'restart') await restart(span);
          const before = Math.max(furthest, clock.wall);
          await awake(type === 'awake' ? span : 20_000);
          for (
            let slot = Math.ceil(before / (HOUR / 2)) * (HOUR / 2);
            slot <= clock.wall;
            slot += HOUR / 2
          ) {
            owed.add(new Date(slot).toISOString());
          }
          furthest = Math.max(furthest, clock.wall);
        }
        const fired = (await runs())
          .filter(({ status }) => status === 'completed')
          .map(({ key }) => key);
        expect(started).toHaveLength(new Set(fired).size);
        expect(fired).toEqual(expect.arrayContaining([...owed]));
      },
    ),
    { seed: 5, numRuns: 40 },
  );
});

test.each([
  ['forward', '2027-03-27T12:00:00Z', ['2027-03-28T01:00', '2027-03-29T00:30']],
  ['back', '2027-10-30T12:00:00Z', ['2027-10-31T00:30', '2027-11-01T01:30']],
])('02:30 comes once on the night that clocks go %s', async (_, from, expected) => {
  const { started, awake } = await scheduled(await openHistory(), from, { schedule: '30 2 * * *' });
  await awake(2 * DAY);
  expect(started.map((at) => new Date(at).toISOString().slice(0, 16))).toEqual(expected);
});

test.each([
  ['run-once', ['missed', 'completed']],
  ['skip', ['missed', 'missed']],
])('after three nights off, missed: %s leaves %j', async (missed, statuses) => {
  const { awake, restart, runs } = await scheduled(await openHistory(), '2027-06-01T12:00:00Z', {
    schedule: '0 2 * * *',
    timezone: 'Asia/Tokyo',
    missed,
  });
  await restart(3 * DAY);
  await awake(MINUTE);
  await restart(MINUTE);
  await awake(MINUTE);
  expect((await runs()).map(({ status }) => status)).toEqual(statuses);
  for (const { note } of await runs()) expect(note).toMatch(/ 02.00.00 /);
});

test.each(['2027-06-01T15:00', '2027-06-01 13:00:00z', '2027-06-01T14:00+01:00'])(
  '%s fires once',
  async (schedule) => {
    const { started, awake, restart } = await scheduled(
      await openHistory(),
      '2027-06-01T12:00:00Z',
      { schedule },
    );
    await awake(2 * HOUR);
    await restart(HOUR);
    await awake(HOUR);
    expect(started).toEqual([Date.parse('2027-06-01T13:00:00Z')]);
  },
);

test('a thousand schedules share one timer, which wakes four times a minute', async () => {
  const { clock, awake } = await scheduled(
    await openHistory(),
    '2027-06-01T12:00:00Z',
    { schedule: '0 2 * * *' },
    1000,
  );
  await awake(10 * MINUTE);
  expect(clock.looks).toBe(41);
});

test('the slots of each time that it is stopped make one record, across restarts', async () => {
  const entry = { schedule: '* * * * *', maxFailures: 1 };
  const fleet = await scheduled(await openHistory(), '2030-01-01T00:00:30Z', entry);
  fleet.outcome.status = 'failed';
  await fleet.awake(3 * MINUTE);
  await fleet.restart(HOUR);
  await fleet.awake(MINUTE);
  fleet.startAgain();
  await fleet.awake(2 * MINUTE);
  expect(await fleet.runs()).toMatchObject([
    { status: 'failed' },
    { status: 'skipped', note: expect.stringMatching(/from .*01:02:00.* to .*02:04:00/) as string },
    { status: 'failed' },
    { status: 'skipped', note: expect.stringMatching(/the slot of .*02:06:00/) as string },
  ]);
});
