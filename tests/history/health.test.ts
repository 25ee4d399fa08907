import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Tally } from '../../src-main/history/tally.ts';
import { open } from './open.ts';

const HOUR = 3_600_000;
const NOW = 1000 * HOUR;

test('health is each agent’s own, by window, and the same after a restart', async () => {
  const { work, history, world, close, folder } = await open();
  world.now = NOW;
  const did = (ago: number, took: number, fields = {}, outcome = {}) =>
    work.end(work.start('', { startedAt: NOW - ago - took, ...fields }), outcome, NOW - ago);
  did(0, 100, { usage: { tokens: 10, costUsd: 0.5 } });
  await history.flush();
  did(0, 200, { usage: { tokens: 5 } });
  const failed = did(HOUR / 2, 900, {}, { status: 'failed', error: 'no\nluck' });
  did(0, 50_000, {}, { status: 'cancelled' });
  did(0, 0, { startedAt: undefined }, { status: 'timeout' });
  did(3 * HOUR, 300);
  did(72 * HOUR, 300);
  did(200 * HOUR, 300, {}, { status: 'failed' });
  did(3 * HOUR, 7, { to: 'open/quiet' });

  const health = await history.health();
  const figures = { medianMs: 200, p95Ms: 900, tokens: 15, costUsd: 0.5, costed: 1 };
  const series = [
    { at: NOW - HOUR / 2, failed: 1, costUsd: null },
    { at: NOW, completed: 2 },
  ];
  expect(health).toMatchObject([
    {
      agent: 'open/echo',
      hour: { ended: 4, successRate: 2 / 3, ...figures, series },
      day: { ended: 5, successRate: 3 / 4, medianMs: 250 },
      week: { ended: 6, failed: 1 },
      failures: [{ id: failed.id, cause: 'no luck' }],
    },
    {
      agent: 'open/quiet',
      hour: { ended: 0, successRate: null, medianMs: null },
      day: { successRate: 1, tokens: null, costUsd: null },
    },
  ]);
  expect(await history.health('quiet')).toEqual([health[1]]);

  await close();
  const later = await open(folder);
  later.world.now = NOW;
  await later.tidy();
  expect(await later.history.health()).toEqual(health);
});

test('the 95th percentile is within 2% of the exact one', async () => {
  const times = fc.array(fc.double({ min: 1, max: 1.3, noNaN: true }), { minLength: 20 });
  await fc.assert(
    fc.property(times, fc.integer({ min: 0, max: 28 }), (factors, doublings) => {
      const sorted = factors
        .map((factor) => Math.round(factor * 2 ** doublings))
        .sort((a, b) => a - b);
      const tally = new Tally();
      for (const milliseconds of sorted) {
        tally.count({ verdict: 'completed', milliseconds, tokens: null, costUsd: null });
      }
      const exact = sorted[Math.ceil(sorted.length * 0.95) - 1]!;
      const { p95Ms } = new Tally().absorb(tally.toBytes()).figures();
      expect(Math.abs(p95Ms! / exact - 1)).toBeLessThan(0.02);
    }),
    { seed: 1 },
  );
});
