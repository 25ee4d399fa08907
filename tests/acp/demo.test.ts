import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../support/agents/sandbox.ts';
import { startTestFleet } from '../support/fleet.ts';

async function startDemo() {
  const fleet = await startTestFleet({ root: sandbox() });
  const { operator } = fleet;
  await operator.demo.start();
  const newest = async () => (await operator.sessions.list()).items[0]!;
  return {
    ...fleet,
    newest,
    roster: async () => (await operator.lobby()).roster,
    holds: async (title: string) => {
      await expect.poll(newest).toMatchObject({ state: 'paused', held: [{ call: { title } }] });
      return newest();
    },
  };
}

test('four steps take the demo through both agents, and each file appears only then', async () => {
  const { operator, holds, reaches, newest, roster } = await startDemo();
  expect(await roster()).toMatchObject(
    ['local', 'local', 'dial-in'].map((kind) => ({ kind, labels: { demo: 'scripted' } })),
  );
  const steps = {
    'Read changes.txt': ['changes.txt'],
    'Write release-notes.md': ['changes.txt'],
    'Read release-notes.md': ['changes.txt', 'release-notes.md'],
    'Write review.md': ['changes.txt', 'release-notes.md'],
  };
  for (const [title, files] of Object.entries(steps)) {
    const { id, cwd, from } = await holds(title);
    expect(from).toBe('demo/coordinator');
    expect(readdirSync(cwd).sort()).toEqual(files);
    await operator.sessions.step({ id });
  }
  const { cwd } = await reaches((await newest()).id, 'completed');
  expect(readFileSync(join(cwd, 'review.md'), 'utf8')).toContain('- [x] Add a dark theme');
});

test('stopping leaves no agent or entry, and the demo can run again', async () => {
  const { operator, home, holds, newest, roster } = await startDemo();
  await operator.demo.start();
  const { id } = await holds('Read changes.txt');
  await operator.demo.stop();
  expect(await newest()).toMatchObject({ id, state: 'cancelled' });
  await expect.poll(roster).toEqual([]);
  expect(await operator.status.get()).toMatchObject({ demoRunning: false, liveWork: 0 });
  expect(readdirSync(join(home.workspace, 'agents'))).toEqual([]);

  await operator.demo.start();
  expect((await holds('Read changes.txt')).id).not.toBe(id);
});
