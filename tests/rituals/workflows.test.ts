import { spawn as spawnProcess } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { stringify } from 'smol-toml';
import { describe, expect, onTestFinished, test } from 'vitest';
import { packageRoot, resourcePath } from '../../src-main/base/programs.ts';
import { family, FULL, spawn } from '../sessions/family.ts';
import { DialIn } from '../support/dial-in.ts';
import { ADMIN_KEY, startTestFleet } from '../support/fleet.ts';
import { commit, git } from '../threads/repository.ts';
import { create, outcomeOf } from './setup.ts';

const step = (id: string, prompt: string, more: object = {}) => ({
  id,
  target: { name: 'coder' },
  prompt,
  ...more,
});

async function withWorkflow(workflow: object, agents: Record<string, object> = {}) {
  const fleet = await family({ coder: { ...FULL, maxSessions: 8 }, ...agents });
  await create(fleet, 'workflows', { name: 'flow', ...workflow });
  const { rituals } = fleet.operator;
  return {
    ...fleet,
    rituals,
    log: () => readFileSync(join(fleet.cwd, 'log'), 'utf8').split('\n').filter(Boolean),
    start: (inputs = {}, paused = false) => rituals.runWorkflow({ name: 'flow', inputs, paused }),
    statuses: async (id: string) =>
      Object.fromEntries(
        (await rituals.run({ id })).steps!.map((each) => [
          each.id,
          each.attempts.map(({ status }) => status).join(),
        ]),
      ),
  };
}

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

test('a failed step skips only its dependents, and a retry redoes only those', async () => {
  const fleet = await withWorkflow({
    steps: [
      step('sound', 'shell echo sound >> log\nsay kept'),
      { id: 'flaky', target: { name: 'later' }, prompt: 'shell echo flaky >> log' },
      step('after', 'say {{steps.sound.output}}', { needs: ['sound', 'flaky'] }),
    ],
  });
  const { id } = await fleet.start();
  expect(await outcomeOf(fleet, id)).toMatchObject({
    status: 'failed',
    error: expect.stringMatching(/Step flaky.*later/),
  });
  expect(await fleet.statuses(id)).toEqual({
    sound: 'completed',
    flaky: 'failed',
    after: 'skipped',
  });

  const coder = await fleet.operator.agents.get({ name: 'coder' });
  await create(fleet, 'agents', { ...coder.written, name: 'later' });
  const retry = await fleet.rituals.retry({ id });
  expect(await outcomeOf(fleet, retry.id)).toMatchObject({ status: 'completed', result: 'kept' });
  expect(fleet.log()).toEqual(['sound', 'flaky']);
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

test('after a SIGKILL in the middle, no finished step runs again', async () => {
  const first = await withWorkflow({
    steps: [
      step('a', 'shell echo a >> log\nsay one'),
      step('b', 'shell echo b >> log\nthink-until go\nsay {{steps.a.output}} two', {
        needs: ['a'],
      }),
    ],
  });
  await first.stop();
  const env = { ...process.env, FLOTILLA_HOME: first.home.root, FLOTILLA_ADMIN_KEY: ADMIN_KEY };
  const serve = spawnProcess(
    process.execPath,
    [join(packageRoot, 'src-main/cli.ts'), 'serve', '--port', '0'],
    { env },
  );
  onTestFinished(() => void serve.kill('SIGKILL'));
  const url = /http:\S+\d/.exec(String(await once(serve.stdout, 'data')))?.[0] ?? '';
  await fetch(`${url}/api/workflows/flow/run`, {
    method: 'POST',
    headers: { authorization: `Bearer ${ADMIN_KEY}` },
  });
  await expect.poll(() => existsSync(join(first.cwd, 'log')) && first.log()).toEqual(['a', 'b']);
  serve.kill('SIGKILL');
  await once(serve, 'exit');

  const { operator, reaches } = await startTestFleet({ root: first.root });
  writeFileSync(join(first.cwd, 'go'), '');
  const [run] = (await operator.rituals.runs({ unit: 'workflows' })).items;
  expect(run).toMatchObject({ status: 'interrupted' });
  expect((await operator.inbox.list()).items).toMatchObject([
    { kind: 'interrupted', agent: 'workflow:flow' },
  ]);
  const { session = '' } = await operator.rituals.retry({ id: run!.id });
  const { delegation = '' } = await reaches(session, 'completed');
  expect(await operator.delegations.get({ id: delegation })).toMatchObject({ result: 'one two' });
  expect(first.log()).toEqual(['a', 'b', 'b']);
});

test('a kill just after its last step does not make a resumed run start over', async () => {
  const first = await withWorkflow({ steps: [step('a', 'shell echo a >> log\nsay one')] });
  const { id, session = '' } = await first.start();
  await first.reaches(session, 'completed');
  await first.stop();
  using database = new DatabaseSync(first.home.database);
  database.exec(`UPDATE delegations SET status = 'running', ended_at = NULL WHERE id = '${id}';
    UPDATE sessions SET state = 'running', record = json_remove(record, '$.endedAt') WHERE id = '${session}'`);

  const { operator, reaches } = await startTestFleet({ root: first.root });
  await operator.sessions.resume({ id: session });
  const { delegation = '' } = await reaches(session, 'completed');
  expect(await operator.delegations.get({ id: delegation })).toMatchObject({ result: 'one' });
  expect(first.log()).toEqual(['a']);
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

test('a run is retried once, however often it is asked', async () => {
  const fleet = await withWorkflow({ steps: [step('a', 'x', { target: { name: 'nobody' } })] });
  const { id } = await fleet.start();
  await outcomeOf(fleet, id);
  const retry = (run: string) => fleet.rest('POST', `/runs/${run}/retry`);
  const both = await Promise.all([retry(id), retry(id)]);
  expect(both.map(({ status }) => status).sort()).toEqual([200, 409]);
  const second = String(both.find(({ status }) => status === 200)?.body.id);
  await outcomeOf(fleet, second);
  expect((await retry(id)).body.message).toContain(second);
  expect((await retry(second)).status).toBe(200);
});

test('a run whose inputs were not stored is not retried with empty ones', async () => {
  const first = await startTestFleet({ settings: '[namespaces.local]\nmetadata_only = true' });
  await create(first, 'workflows', {
    name: 'flow',
    inputs: [{ name: 'task' }],
    steps: [step('a', '{{inputs.task}}')],
  });
  const { id } = await first.operator.rituals.runWorkflow({ name: 'flow', inputs: { task: 'x' } });
  await outcomeOf(first, id);
  await first.stop();
  const { operator } = await startTestFleet({ root: first.root });
  await expect(operator.rituals.retry({ id })).rejects.toThrow('does not have the inputs');
});

test('workflows cannot run each other for ever', async () => {
  const runs = (name: string) => [step('a', '{}', { target: { name: `workflow:${name}` } })];
  const fleet = await withWorkflow({ steps: runs('other') });
  await create(fleet, 'workflows', { name: 'other', steps: runs('flow') });
  expect((await outcomeOf(fleet, (await fleet.start()).id)).error).toContain('a run of itself');
});

test('long lists are skipped in a few writes, and too many items are refused', async () => {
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
  expect(database.prepare('SELECT * FROM writes').all().length).toBeLessThan(10);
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

describe('the examples', () => {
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
    expect([fleet.cwd, cwd].map((folder) => readFileSync(join(folder, 'version'), 'utf8'))).toEqual(
      ['1', '2'],
    );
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
});
