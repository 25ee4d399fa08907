import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Bus } from '../../src-main/base/bus.ts';
import { systemClock } from '../../src-main/base/clock.ts';
import { Refusal } from '../../src-main/base/refusal.ts';
import type { Delegation } from '../../src-main/plane/delegation.ts';
import { Roster } from '../../src-main/plane/roster.ts';
import { Router } from '../../src-main/plane/router.ts';
import { parseSettings } from '../../src-main/wire/settings-parser.ts';

const operator = { id: 'operator' };

function plane(stored = () => Promise.resolve(), settings = '') {
  const faults: unknown[] = [];
  const bus = new Bus((error) => faults.push(error));
  const roster = new Roster(bus);
  const { policy } = parseSettings(settings, {}).settings;
  const clock = {
    ...systemClock,
    time: 0,
    setBack: 0,
    now: () => clock.time - clock.setBack,
    monotonic: () => clock.time,
  };
  const router = new Router({ roster, bus, clock, policy: () => policy, stored });
  const started: Delegation[] = [];
  const join = (name: string, capacity: number, accepts = true) =>
    roster.join(
      {
        namespace: 'local',
        name,
        type: 'worker',
        kind: 'dial-in',
        instanceId: name,
        labels: {},
        capacity,
        gate: 'none',
      },
      {
        needsDeadline: true,
        start: (work) => accepts && started.push(work) > 0,
        abort: () => undefined,
      },
    );
  const request = (name: string, prompt = 'work') => ({
    initiator: operator,
    namespace: 'local',
    target: { name },
    prompt,
  });
  return { bus, roster, router, clock, faults, started, join, request };
}

test('every delegation gets exactly one outcome, and no agent goes over its capacity', async () => {
  const kinds = [
    'join',
    'join-deaf',
    'leave',
    'delegate',
    'enqueue',
    'report',
    'cancel',
    'wait',
  ] as const;
  const step = fc.record({ kind: fc.constantFrom(...kinds), pick: fc.nat(5) });
  await fc.assert(
    fc.property(fc.array(step, { maxLength: 80, size: 'max' }), async (steps) => {
      const { bus, roster, router, clock, faults, join, request } = plane();
      const seen = new Set<Delegation>();
      const ended: Delegation[] = [];
      bus.on('delegation.queued', (work) => seen.add(work));
      bus.on('delegation.started', (work) => seen.add(work));
      bus.on('delegation.ended', (work) => ended.push(work));

      for (const { kind, pick } of steps) {
        const name = `w${pick % 2}`;
        const member = roster.members('local')[pick];
        const work = [...seen].at(-1 - pick);
        try {
          if (kind === 'join' || kind === 'join-deaf') join(name, 1 + (pick % 3), kind === 'join');
          if (kind === 'leave' && member) router.leave(member, 'disconnect');
          if (kind === 'delegate') router.delegate(request(name));
          if (kind === 'enqueue') await router.enqueue(request(name)).stored;
          if (kind === 'report' && work) router.report(work, { status: 'completed' });
          if (kind === 'cancel' && work) router.cancel(work, operator, 'no');
          if (kind === 'wait') clock.time += pick * 400_000;
        } catch (error) {
          if (!(error instanceof Refusal)) throw error;
        }
        router.expire();
        await Promise.resolve();
        for (const { serving, capacity } of roster.members('local')) {
          expect(serving.size).toBeLessThanOrEqual(capacity);
        }
      }

      router.shutDown();
      expect(ended).toHaveLength(seen.size);
      expect(new Set(ended)).toEqual(seen);
      expect(roster.members('local').flatMap(({ serving }) => [...serving])).toEqual([]);
      expect([router.liveCount, faults]).toEqual([0, []]);
    }),
    { seed: 3, numRuns: 200 },
  );
});

test('work for a full agent waits its turn, in a bounded queue', async () => {
  const { router, started, join, request } = plane(undefined, 'max_queued_delegations = 2');
  join('w', 1);
  const first = router.enqueue(request('w', 'first'));
  await first.stored;
  await router.enqueue(request('w', 'second')).stored;
  await router.enqueue(request('w', 'third')).stored;
  expect(() => router.enqueue(request('w'))).toThrow('max_queued_delegations = 2');
  router.report(first.work, { status: 'completed' });
  await expect.poll(() => started.map(({ prompt }) => prompt)).toEqual(['first', 'second']);
});

test('work that must wait holds up only later work for the same agent', async () => {
  const { router, started, join, request } = plane();
  join('busy', 1);
  join('free', 2);
  await router.enqueue(request('busy', 'runs')).stored;
  await router.enqueue(request('busy', 'waits for room')).stored;
  await router.enqueue({ ...request('free', 'withheld'), withheld: true }).stored;
  await router.enqueue(request('free', 'passes both')).stored;
  expect(started.map(({ prompt }) => prompt)).toEqual(['runs', 'passes both']);
});

test('work that cannot be stored is refused, and never starts', async () => {
  const { router, started, join, request } = plane(() => Promise.reject(new Error('disk full')));
  join('w', 1);
  await expect(router.enqueue(request('w')).stored).rejects.toThrow('disk full');
  expect([started, router.liveCount]).toEqual([[], 0]);
});

test('putting the clock back gives work no more time', () => {
  const { router, clock, join, request } = plane();
  join('worker', 1);
  const work = router.delegate({ ...request('worker'), deadline: 60_000 });
  clock.setBack = 86_400_000;
  const statusAt = (time: number) => {
    clock.time = time;
    router.expire();
    return work.status;
  };
  expect([59_999, 60_000].map(statusAt)).toEqual(['running', 'timeout']);
});
