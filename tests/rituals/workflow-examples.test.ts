import { cpSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { resourcePath } from '../../src-main/base/programs.ts';
import { family } from '../sessions/family.ts';
import { commit, git } from '../threads/repository.ts';
import { outcomeOf } from './setup.ts';

async function withExamples() {
  const fleet = await family({ coder: {}, reviewer: { approval: 'read-only' } });
  cpSync(resourcePath('examples'), fleet.home.workspace, { recursive: true });
  await expect.poll(async () => (await fleet.operator.lobby()).roster).toHaveLength(5);
  return fleet;
}
function repository(folder: string) {
  mkdirSync(folder, { recursive: true });
  git(folder, 'init', '-q');
  commit(folder, { version: '1' });
  return folder;
}

test('cross-review reviews in the worktree of the build', async () => {
  const fleet = await withExamples();
  repository(fleet.cwd);
  const { id } = await fleet.operator.rituals.runWorkflow({
    name: 'cross-review',
    inputs: { task: 'write version 2\nsay bumped' },
  });
  expect(await outcomeOf(fleet, id)).toMatchObject({
    status: 'completed',
    result: expect.stringContaining('bumped'),
  });
  const { cwd } = await fleet.child('reviewer', 'completed');
  expect([fleet.cwd, cwd].map((folder) => readFileSync(join(folder, 'version'), 'utf8'))).toEqual([
    '1',
    '2',
  ]);
});

test('many-repositories changes each in a worktree of its own', async () => {
  const fleet = await withExamples();
  const repositories = ['a', 'b', 'c', 'd'].map((name) => repository(join(fleet.root, name)));
  const inputs = { change: 'write version 2\nsay bumped', repositories };
  const { id } = await fleet.operator.rituals.runWorkflow({ name: 'many-repositories', inputs });
  expect(await outcomeOf(fleet, id)).toMatchObject({
    status: 'completed',
    result: expect.stringContaining(repositories[3]!),
  });
  for (const { thread = '' } of await fleet.sessionsOf('coder'))
    await fleet.operator.threads.merge({ id: thread });
  expect(repositories.map((folder) => readFileSync(join(folder, 'version'), 'utf8'))).toEqual([
    '2',
    '2',
    '2',
    '2',
  ]);
});

test('nightly-triage leaves a digest in the Inbox', async () => {
  const fleet = await withExamples();
  await expect
    .poll(async () => (await fleet.rest('POST', '/schedules/nightly-triage/run')).status)
    .toBe(200);
  expect(await fleet.nextQuestion()).toMatchObject({
    kind: 'result',
    detail: expect.stringMatching(/digest[^]*latest commits/),
  });
});
