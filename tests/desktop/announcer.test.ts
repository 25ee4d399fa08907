import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { systemClock } from '../../src-main/base/clock.ts';
import { Announcer, QUIET_MS, type Announcement } from '../../src-main/desktop/announcer.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const call = (id: string) =>
  ({ id, kind: 'call', agent: 'coder', title: id, session: id }) as const;

function announcing(watched = '') {
  const up = new Set<Announcement>();
  const announcer = new Announcer({
    clock: systemClock,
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
  const items = Array.from({ length: 50 }, (_, n) => call(`c${n}`));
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
  announcer.update([call('a'), call('b')]);
  expect(up().map(({ route }) => route)).toEqual(routes);
});
