import { spawn as spawnProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, onTestFinished, test } from 'vitest';
import { packageRoot } from '../../src-main/base/programs.ts';
import { ADMIN_KEY, startTestFleet } from '../support/fleet.ts';
import { create, outcomeOf } from './setup.ts';
import { step, withWorkflow } from './workflow-fleet.ts';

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
