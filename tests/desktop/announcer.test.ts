import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { systemClock } from '../../src-main/base/clock.ts';
import { Announcer, type Announcement } from '../../src-main/desktop/announcer.ts';
import { needsOf, outcomesOf, type Newsworthy } from '../../src-main/desktop/news.ts';

const QUIET_MS = 5000;

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const call = (id: string) =>
  ({ id, kind: 'call', agent: 'coder', title: id, session: id }) as const;

function announcing(watched = '') {
  const up = new Set<Announcement>();
  const announcer = new Announcer({
    clock: systemClock,
    quietMs: QUIET_MS,
    isWatching: (routes) => routes.includes(watched),
    notify(announcement) {
      up.add(announcement);
      return { [Symbol.dispose]: () => void up.delete(announcement) };
    },
  });
  return { announcer, up: () => [...up] };
}

test('a burst is one notification at once, and one for the rest that still wait', () => {
  const { announcer, up } = announcing();
  const items = needsOf(
    [],
    Array.from({ length: 50 }, (_, n) => call(`c${n}`)),
  );
  for (const [index] of items.entries()) announcer.update(items.slice(0, index + 1));
  expect(up()).toMatchObject([{ title: 'coder asks: c0', route: '/inbox/c0' }]);

  announcer.update(items.slice(10));
  expect(up()).toEqual([]);
  vi.advanceTimersByTime(QUIET_MS * 10);
  expect(up()).toMatchObject([{ route: '/inbox/c10' }]);
  expect(up()[0]?.body).toContain('And 39 more.');

  announcer[Symbol.dispose]();
  expect(up()).toEqual([]);
});

test.for([
  ['/inbox', []],
  ['/sessions/a', ['/inbox/b']],
  ['/keys', ['/inbox/a']],
] as const)('with %s in front, it announces %o', ([watched, routes]) => {
  const { announcer, up } = announcing(watched);
  announcer.update(needsOf([], [call('a'), call('b')]));
  expect(up().map(({ route }) => route)).toEqual(routes);
});

const session = (fields: Partial<Newsworthy>): Newsworthy => ({
  ...{ id: 's', agent: 'coder', title: 'Fix', mode: 'run', state: 'running', live: true },
  ...{ stalled: false, queue: [], turns: 1, held: [], ...fields },
});
const hold = { id: 'h', needsApproval: false, call: { title: 'rm x' } };

test.for<[Partial<Newsworthy>, string[]]>([
  [{}, []],
  [{ state: 'paused', held: [hold] }, []],
  [{ held: [{ ...hold, breakpoint: 'b' }], parent: 'p' }, ['coder hit a breakpoint: rm x']],
  [{ stalled: true }, ['coder has gone quiet: Fix']],
  [{ state: 'completed', endedAt: 11 }, ['coder is done: Fix']],
  [{ state: 'idle', mode: 'session' }, ['coder is done: Fix']],
  [{ state: 'idle', mode: 'session', error: 'No' }, ['coder failed: Fix']],
  [{ state: 'failed', endedAt: 11 }, ['coder failed: Fix']],
  [{ state: 'failed', endedAt: 11, parent: 'p' }, []],
  [{ state: 'failed', endedAt: 9 }, []],
  [{ state: 'cancelled', endedAt: 11 }, []],
])('a session that is %o makes the news %o', ([fields, titles]) => {
  const news = [...needsOf([session(fields)], []), ...outcomesOf([session(fields)], [], 10)];
  expect(news.map(({ title }) => title)).toEqual(titles);
});

test('an outcome that the Inbox holds is announced once', () => {
  const { announcer, up } = announcing();
  const done = [session({ state: 'completed' })];
  announcer.update(outcomesOf(done, [{ id: 'r', kind: 'result', title: 'Hi', session: 's' }], 0));
  expect(up()).toMatchObject([{ route: '/inbox/r' }]);
  announcer.update(outcomesOf(done, [], 0));
  vi.advanceTimersByTime(QUIET_MS);
  expect(up()).toEqual([]);
});
