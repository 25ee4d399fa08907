import { randomBytes } from 'node:crypto';
import { statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { open } from './open.ts';

test('old trees go whole, and live, resumable and recent ones stay', async () => {
  const { work, history, world, tidy, prompts } = await open();
  const under = (parent: ReturnType<typeof work.start>) => ({ parent, rootId: parent.id });
  const old = work.end(work.start('old', { session: 'done' }));
  work.session('done', { state: 'completed' });
  work.say('done', 'words');
  work.end(work.start('old child', under(old)));
  work.start('live child', under(work.end(work.start('has a live child'))));
  work.end(work.start('recent child', under(work.end(work.start('has a recent child')))), {}, 9500);
  work.end(work.start('resumable', { session: 'cut' }));
  work.session('cut', { state: 'interrupted' });
  work.end(work.start('newest, yet old'));
  await tidy();

  Object.assign(world, { now: 10_000, maxAgeMs: 1000 });
  await tidy();
  expect(await prompts()).toEqual([
    ...['resumable', 'recent child', 'has a recent child', 'live child', 'has a live child'],
  ]);
  expect(await history.sessions({ limit: 5 })).toMatchObject([{ id: 'cut' }]);
  expect(await history.transcript('done', { limit: 5 })).toEqual([]);

  history.spareOnly(new Set(['cut']));
  await tidy();
  expect(await prompts()).toContain('resumable');
  history.spareOnly(new Set());
  await tidy();
  expect(await prompts()).not.toContain('resumable');

  work.end(work.start('takes a freed rowid', { createdAt: 9900 }));
  await tidy();
  expect(await prompts({ q: 'freed' })).toHaveLength(1);
});

test('a ritual’s claim outlives its run', async () => {
  const { history, world, tidy } = await open();
  const claim = { unit: 'channels', name: 'hook', key: 'delivery' };
  await history.rituals.claimRun({ ...claim, id: 'a', status: 'completed', at: 1 });
  await history.rituals.claimRun({ ...claim, key: 'live', id: 'b', status: 'running', at: 1 });
  world.maxAgeMs = 1000;
  await tidy();
  expect(await history.rituals.runs({ unit: 'channels', limit: 5 })).toMatchObject([{ id: 'b' }]);
  expect(await history.rituals.claimRun({ ...claim, id: 'c', status: 'running', at: 2 })).toBe(
    false,
  );
  expect(await history.rituals.runs({ ...claim, limit: 1 })).toMatchObject([{ status: 'skipped' }]);
});

test('the file stops growing at its limit, and keeps the newest work', async () => {
  const { work, world, tidy, close, file, prompts } = await open();
  world.maxBytes = 3 * 1024 * 1024;
  for (let round = 0; round < 30; round++) {
    for (let count = 0; count < 100; count++) {
      const prompt = `round-${round}. ${randomBytes(1500).toString('base64')}`;
      work.end(work.start(prompt, { createdAt: world.now }));
    }
    world.now += 60_000;
    await tidy();
  }
  expect(await prompts({ q: 'round-28.', limit: 200 })).toHaveLength(100);
  expect(await prompts({ q: 'round-0.' })).toEqual([]);
  await close();
  expect(statSync(file).size).toBeLessThan(1.5 * world.maxBytes);
}, 60_000);
