import { pino } from 'pino';
import { expect, test, vi } from 'vitest';
import { Bus } from '../../src-main/base/bus.ts';
import { systemClock } from '../../src-main/base/clock.ts';
import { Roster } from '../../src-main/plane/roster.ts';
import { Router } from '../../src-main/plane/router.ts';
import { WireServer } from '../../src-main/wire/server.ts';
import { parseSettings } from '../../src-main/wire/settings-parser.ts';

test('health fails while sweeps do, and returns with them', () => {
  using owned = new DisposableStack();
  const timers = new Set<() => void>();
  let now = 0;
  const clock = {
    ...systemClock,
    monotonic: () => now,
    every: (_: number, action: () => void) => {
      timers.add(action);
      return { [Symbol.dispose]: () => void timers.delete(action) };
    },
  };
  const advance = (milliseconds: number) => {
    now += milliseconds;
    for (const action of timers) action();
  };
  const bus = new Bus(console.error);
  const current = parseSettings('', {}).settings;
  const parts = { bus, clock, roster: new Roster(bus), log: pino({ level: 'silent' }) };
  const stored = () => Promise.resolve();
  const router = owned.use(new Router({ ...parts, policy: () => current.policy, stored }));
  const wire = new WireServer({
    ...parts,
    router,
    settings: { current },
    sessions: { openGuest: vi.fn() },
    authenticate: vi.fn(),
  });

  advance(10_000);
  expect(wire.healthy).toBe(true);
  const fault = vi.spyOn(router, 'expire').mockImplementation(() => {
    throw new Error('broken');
  });
  advance(10_000);
  expect(wire.healthy).toBe(false);
  fault.mockRestore();
  advance(1000);
  expect(wire.healthy).toBe(true);
  wire[Symbol.dispose]();
  expect(timers.size).toBe(0);
});
