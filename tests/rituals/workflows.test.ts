import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { family, FULL, spawn } from '../sessions/family.ts';
import { DialIn } from '../support/dial-in.ts';
import { startTestFleet } from '../support/fleet.ts';
import { create, outcomeOf } from './setup.ts';
import { step, withWorkflow } from './workflow-fleet.ts';

test('outputs flow along needs, and text that is put in is never expanded again', async () => {
  const fleet = await withWorkflow({
    inputs: [{ name: 'task' }, { name: 'other', default: 'hidden' }],
    steps: [
      step('a', 'say A:{{ inputs.task }}'),
      step('b', 'say B:{{steps.a.output}}', { needs: ['a'] }),
    ],
  });
  const { body } = await fleet.rest('POST', '/workflows/flow/run', {
    inputs: { task: '{{inputs.other}} $&' },
  });
  expect(await outcomeOf(fleet, String(body.id))).toMatchObject({
    status: 'completed',
    result: 'B:A:{{inputs.other}} $&',
  });
  expect((await fleet.operator.delegations.list({ rootId: String(body.id) })).items).toHaveLength(
    3,
  );
  expect(await fleet.rest('POST', '/workflows/flow/run', { inputs: { tsak: 1 } })).toMatchObject({
    status: 400,
    body: { message: expect.stringMatching(/"tsak" is not one.*"task" is required/) },
  });
});

test('every fault of a workflow is reported at once', async () => {
  const { rest } = await startTestFleet();
  const steps = [
    step('a', '{{inputs.absent}}', { needs: ['b'] }),
    step('b', 'x', { needs: ['a', 'ghost'] }),
    step('c', '{{steps.a.output}} {{item}}', { thread: 'b' }),
  ];
  const { status, body } = await rest('POST', '/workflows', { name: 'bad', steps });
  expect(status).toBe(400);
  for (const fault of [
    'cycle',
    'unknown input',
    '"ghost"',
    'output of "a"',
    '{{item}}',
    'thread of "b"',
  ]) {
    expect(body.message).toContain(fault);
  }
});

test('a step runs for each item, a set number at a time', async () => {
  const fleet = await withWorkflow({
    inputs: [{ name: 'items' }],
    steps: [step('each', 'think-until go\nsay did {{item}}', { each: 'items', concurrency: 2 })],
  });
  const { id } = await fleet.start({ items: ['x', 'y', 3] });
  await expect.poll(() => fleet.statuses(id)).toEqual({ each: 'running,running,pending' });
  writeFileSync(join(fleet.cwd, 'go'), '');
  expect((await outcomeOf(fleet, id)).result).toMatch(/did x[^]*did y[^]*did 3/);
});

test('a run is stepped from one step to the next, and cancelled as one tree', async () => {
  const fleet = await withWorkflow({
    steps: [
      step('a', 'write a 1'),
      step('b', 'write b 2\nthink-until never', { needs: ['a'] }),
      step('c', 'write c 3', { needs: ['b'] }),
    ],
  });
  const { id, session = '' } = await fleet.start({}, true);
  await fleet.reaches(session, 'paused');
  expect(fleet.files()).toEqual([]);
  await fleet.sessions.step({ id: session });
  await expect
    .poll(() => fleet.sessions.get({ id: session }))
    .toMatchObject({ state: 'paused', held: [{ call: { title: 'Step b → coder' } }] });
  expect(fleet.files()).toEqual(['a']);

  await fleet.sessions.resume({ id: session });
  await expect.poll(fleet.files).toEqual(['a', 'b']);
  await fleet.sessions.cancel({ id: session });
  expect(await fleet.statuses(id)).toEqual({ a: 'completed', b: 'cancelled', c: 'skipped' });
  expect(await fleet.rituals.run({ id })).toMatchObject({ status: 'cancelled' });
});

test('a run has one budget, and an agent can start one with its tools', async () => {
  const fleet = await withWorkflow(
    {
      limits: { calls: 2 },
      inputs: [{ name: 'file' }],
      steps: [step('a', 'write {{inputs.file}} 1\nwrite z 2\nsay done')],
    },
    { boss: FULL },
  );
  await fleet.start({ file: 'a' });
  expect(await fleet.nextQuestion()).toMatchObject({ kind: 'limit', agent: 'workflow:flow' });
  expect(fleet.files()).toEqual(['a']);
  expect(await fleet.answerOf(await fleet.run([spawn('workflow:flow', 'b')]))).toContain(
    '"result":"done"',
  );
});

test('a denied step skips its dependents, and the others go on', async () => {
  const fleet = await withWorkflow({
    steps: [step('a', 'write a 1'), step('b', 'write b 1', { needs: ['a'] }), step('c', 'say c')],
  });
  const { id, session = '' } = await fleet.start({}, true);
  const { held } = await fleet.reaches(session, 'paused');
  await fleet.operator.inbox.decide({ id: held[0]!.id, decision: 'deny', note: 'Not today.' });
  await fleet.sessions.resume({ id: session });
  expect((await outcomeOf(fleet, id)).error).toMatch(/Step a: Denied.*Not today/);
  expect(await fleet.statuses(id)).toEqual({ a: 'cancelled', b: 'skipped', c: 'completed' });
});

test('workflows cannot run each other for ever', async () => {
  const runs = (name: string) => [step('a', '{}', { target: { name: `workflow:${name}` } })];
  const fleet = await withWorkflow({ steps: runs('other') });
  await create(fleet, 'workflows', { name: 'other', steps: runs('flow') });
  expect((await outcomeOf(fleet, (await fleet.start()).id)).error).toContain('a run of itself');
});

test('a long run is stored whole only as it begins and ends, and too many items are refused', async () => {
  const each = (id: string) => step(id, '{{item}}', { each: 'items', needs: ['first'] });
  const fleet = await withWorkflow({
    inputs: [{ name: 'items' }],
    steps: [step('first', 'x', { target: { name: 'nobody' } }), ...['a', 'b', 'c', 'd'].map(each)],
  });
  using database = new DatabaseSync(fleet.home.database);
  database.exec(`CREATE TABLE writes (id);
    CREATE TRIGGER count_writes AFTER UPDATE ON ritual_runs BEGIN INSERT INTO writes VALUES (1); END`);
  const { id } = await fleet.start({ items: Array(499).fill('x') });
  await outcomeOf(fleet, id);
  expect((await fleet.statuses(id)).d).toBe(Array(499).fill('skipped').join());
  expect(database.prepare('SELECT * FROM writes').all()).toHaveLength(1);
  expect(database.prepare('SELECT * FROM ritual_attempts').all()).toEqual([]);
  await expect(fleet.start({ items: Array(500).fill('x') })).rejects.toThrow('2000 items in all');
});

test('an edit in mid-run leaves that run on the steps that it began with', async () => {
  const steps = (last: string) => [
    step('a', 'think-until go'),
    step('b', `say ${last}`, { needs: ['a'] }),
  ];
  const fleet = await withWorkflow({ steps: steps('old') });
  const { id } = await fleet.start();
  await fleet.child('coder', 'running');
  await fleet.rest('PUT', '/workflows/flow', { name: 'flow', steps: steps('new') });
  writeFileSync(join(fleet.cwd, 'go'), '');
  expect((await outcomeOf(fleet, id)).result).toBe('old');
  expect((await outcomeOf(fleet, (await fleet.start()).id)).result).toBe('new');
});

test('a dial-in agent found by labels does a step, but not under Pause all', async () => {
  const worker = {
    key: 'worker-key-for-tests-0123456789',
    namespace: 'local',
    name: 'w',
    type: 'worker',
  };
  const fleet = await family({}, stringify({ agents: [worker] }));
  using agent = await DialIn.register(fleet.url, worker, { labels: { skill: 'review' } });
  await create(fleet, 'workflows', {
    name: 'flow',
    steps: [step('a', 'go', { target: { labels: { skill: 'review' } } })],
  });
  await fleet.operator.pauseAll();
  const { id, session = '' } = await fleet.operator.rituals.runWorkflow({ name: 'flow' });
  await fleet.reaches(session, 'paused');
  expect((await fleet.operator.delegations.list({ rootId: id })).items).toHaveLength(1);
  await fleet.operator.resumeAll();
  const { delegation_id, admission } = await agent.next('cp/delegate');
  await agent.call('cp/delegate_result', {
    delegation_id,
    admission,
    status: 'completed',
    result: 'fine',
  });
  expect(await outcomeOf(fleet, id)).toMatchObject({ status: 'completed', result: 'fine' });
});
