import { expect, test } from 'vitest';
import { failure, startModelServer } from '../model/model-server.ts';
import { DialIn } from '../support/dial-in.ts';
import { startTestFleet } from '../support/fleet.ts';
import { family, FULL, spawn } from './family.ts';

const modelAt = ({ baseUrl }: { baseUrl: string }) => ({
  model: { provider: 'openai-compatible', id: 'm', baseUrl },
});

test('a crashed agent comes back under the same id, with its context, pause and queue', async () => {
  const { run, reaches, sessions, operator, files } = await family({
    boss: { ...FULL, recovery: { backoffSecs: [0.1] } },
  });
  const id = await run(['crash'], { mode: 'session', paused: true });
  await sessions.prompt({ id, prompt: 'recall\nwrite a 1' });
  await expect.poll(() => sessions.get({ id })).toMatchObject({ state: 'paused', turns: 2 });
  expect(files()).toEqual([]);
  await sessions.resume({ id });
  await reaches(id, 'idle');
  const { items } = await operator.delegations.list({ session: id });
  expect(items[0]?.result).toContain('"restored":true');
  expect(items[1]).toMatchObject({
    status: 'completed',
    result: expect.stringContaining('was restarted'),
  });
});

test('a quit keeps the result of a run whose processes are still being ended', async () => {
  const before = await family({ boss: FULL });
  const id = await before.run(['shell trap "" TERM; sleep 60 >/dev/null 2>&1 &', 'say done']);
  await expect
    .poll(async () => {
      const { ending, state } = await before.sessions.get({ id });
      return ending ?? state;
    })
    .toBe('completed');
  await before.stop();

  const { operator } = await startTestFleet({ root: before.root });
  expect((await operator.delegations.list({ session: id })).items).toMatchObject([
    { status: 'completed', result: expect.stringContaining('done') },
  ]);
});

test('after a quit, the Inbox offers the session, and its queue runs on', async () => {
  const before = await family({ boss: FULL });
  const id = await before.run(['think-until never'], { mode: 'session' });
  await before.reaches(id, 'running');
  await before.sessions.prompt({ id, prompt: 'recall' });
  await before.stop();

  const { operator } = await startTestFleet({ root: before.root });
  expect((await operator.delegations.list({ session: id })).items).toMatchObject([
    { status: 'interrupted' },
    { status: 'interrupted' },
  ]);
  expect((await operator.history.health({})).items).toMatchObject([
    { hour: { failed: 0 }, failures: [] },
  ]);
  const { items } = await operator.inbox.list();
  expect(items).toMatchObject([{ kind: 'interrupted', session: id }]);
  await operator.inbox.decide({ id: items[0]!.id, decision: 'allow' });
  await expect.poll(() => operator.sessions.get({ id })).toMatchObject({ state: 'idle', turns: 3 });
  expect((await operator.delegations.list({ session: id })).items[0]?.result).toContain(
    '"restored":true',
  );
  const seqs = (await operator.sessions.transcript({ id })).items.map(({ seq }) => seq);
  expect(seqs).toEqual(seqs.map((_, index) => index + 1));
  expect((await operator.inbox.list()).items).toEqual([]);
});

test('a parent that is resumed is told the outcomes that it had yet to collect', async () => {
  const before = await family({ boss: FULL, coder: FULL });
  const id = await before.run([spawn('coder', 'say built', { async: true }), 'think-until never']);
  await before.child('coder', 'completed');
  await before.stop();

  const { operator, reaches } = await startTestFleet({ root: before.root });
  await operator.sessions.resume({ id });
  const { delegation = '' } = await reaches(id, 'completed');
  expect((await operator.delegations.get({ id: delegation })).result).toContain('"result":"built"');
});

test('a rate limit is a state that resumes by itself', async () => {
  const server = await startModelServer([
    failure(429, 'slow down', { 'retry-after': '1' }),
    { text: 'done' },
  ]);
  const { run, reaches, answerOf } = await family({ boss: modelAt(server) });
  const id = await run(['Sum up']);
  expect(await reaches(id, 'recovering')).toMatchObject({
    waitsFor: 'rate-limit',
    resumesAt: expect.any(Number),
  });
  expect(await answerOf(id)).toBe('done');
});

test('a rate-limited agent hands over to its fallback', async () => {
  const server = await startModelServer([failure(429, 'slow down')]);
  const { run, answerOf, files } = await family({
    boss: { ...FULL, ...modelAt(server), fallback: 'spare' },
    spare: FULL,
  });
  expect(await answerOf(await run(['write a 1']))).toContain('taking over');
  expect(files()).toEqual(['a']);
});

test('a model agent is held before each model call and tool call, once, and delegates', async () => {
  const task = { target: { name: 'coder' }, prompt: 'say built' };
  const server = await startModelServer([{ calls: [['spawn_agent', task]] }, { text: 'done' }]);
  const { run, reaches, sessions, answerOf } = await family({ boss: modelAt(server), coder: {} });
  const id = await run(['Get it built'], { paused: true });
  for (const [kind, requests] of [
    ['think', 0],
    ['delegate', 1],
    ['think', 1],
  ] as const) {
    await expect
      .poll(() => sessions.get({ id }))
      .toMatchObject({ state: 'paused', held: [{ call: { kind } }] });
    expect(server.requests).toHaveLength(requests);
    await sessions.step({ id, over: true });
  }
  expect(await answerOf(id)).toBe('done');
  expect(server.requests[1]?.body).toContain('built');
  expect(await reaches(id, 'completed')).toMatchObject({ calls: 3, usage: { tokens: 220 } });
});

test('a dial-in child needs consent, shows as still running under a pause, and is cancelled with its tree', async () => {
  const { run, url, operator, sessions, nextQuestion } = await family({ boss: {} });
  const identity = { namespace: 'local', name: 'w', type: 'worker' } as const;
  using worker = await DialIn.register(url, {
    ...identity,
    ...(await operator.keys.create(identity)),
  });
  const id = await run([spawn('w', 'deploy')]);
  const question = await nextQuestion();
  expect([question.kind, await worker.unread()]).toEqual(['delegation', []]);
  await operator.inbox.decide({ id: question.id, decision: 'allow' });
  await worker.next('cp/delegate');

  expect(await sessions.pause({ id })).toMatchObject({ state: 'pausing', stillRunning: ['w'] });
  await sessions.cancel({ id });
  expect(await worker.next('cp/cancel')).toMatchObject({ reason: 'Its parent ended.' });
});
