import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { start } from '../cli/cli.ts';
import { FULL, spawn, tool } from '../sessions/family.ts';
import { inSeconds } from '../support/dial-in.ts';
import { ADMIN_KEY } from '../support/fleet.ts';
import { answer, identity, soon, startMachine } from './machines.ts';
import { startNats } from './network.ts';

type Options = Parameters<typeof startMachine>[2];

async function pair(near: Options, far: Options, config?: string) {
  const nats = await startNats(config);
  return Promise.all([startMachine(nats, 'laptop', near), startMachine(nats, 'desk', far)]);
}

const BOSS = identity('boss', 'primary');
const WORKER = identity('worker', 'worker');

test('work goes by label and by name, over REST, /mcp and /cp, in pieces and without secrets', async () => {
  const [laptop, desk] = await pair(
    { agents: { lead: FULL }, identities: [BOSS], secrets: { near: 'secret-of-the-laptop' } },
    {
      agents: { coder: { ...FULL, labels: { skill: 'code' }, env: { KEY: '${secret:far}' } } },
      secrets: { far: 'secret-of-the-desk' },
    },
    'max_payload: 4096',
  );
  await laptop.sees('local/coder@desk');
  const long = 'ü€'.repeat(20_000);
  const prompt = `write a.txt A\nsay ${long} secret-of-the-laptop \nenv KEY`;
  const work = await laptop.delegations.create({ target: { labels: { skill: 'code' } }, prompt });
  const outcome = await laptop.outcomeOf(work);
  expect(outcome).toMatchObject({ to: 'local/coder@desk', result: `${long} [secret] [secret]` });
  expect(desk.files()).toEqual(['a.txt']);
  expect(await desk.sessionOf('coder')).toMatchObject({ from: 'operator@laptop' });
  expect(await laptop.reaches(outcome.session!, 'completed')).toMatchObject({ calls: 1 });
  const { items } = await laptop.sessions.transcript({ id: outcome.session! });
  expect(items.map(({ event }) => event)).toContainEqual(
    expect.objectContaining({ type: 'call', status: 'completed', output: 'Wrote a.txt' }),
  );
  expect(laptop.cable.carried() + desk.cable.carried()).not.toContain('secret-of-the');

  const steps = [
    tool('list_agents'),
    spawn('coder@desk', tool('message_parent', { message: 'Halfway' })),
  ];
  const lead = await laptop.delegations.create({
    target: { name: 'lead' },
    prompt: steps.join('\n'),
  });
  expect((await laptop.outcomeOf(lead)).result).toMatch(/"name":"coder@desk".*Halfway/s);

  const boss = await laptop.dialIn(BOSS);
  await boss.delegate('coder@desk', { prompt: 'fail 1 Out of coffee' });
  expect(await boss.next('cp/delegate_result')).toMatchObject({
    status: 'failed',
    error: expect.stringContaining('Out of coffee') as string,
  });
});

test('either person may approve, a note comes back, and a refusal there stays one', async () => {
  const [laptop, desk] = await pair(
    {},
    { agents: { coder: {}, reader: { approval: 'read-only' } } },
  );
  const work = await laptop.give('coder@desk', 'write a.txt A', 'write b.txt B', 'write c.txt C');
  const first = await laptop.nextItem();
  expect(first).toMatchObject({ agent: 'coder@desk', call: { diffs: [{ after: 'A' }] } });
  await laptop.inbox.decide({ id: first.id, decision: 'allow' });

  expect(await laptop.nextItem()).toMatchObject({ title: 'Write b.txt' });
  await desk.inbox.decide({ id: (await desk.nextItem()).id, decision: 'allow' });

  await soon(laptop.nextItem).toMatchObject({ title: 'Write c.txt' });
  await laptop.inbox.decide({ id: (await laptop.nextItem()).id, decision: 'deny', note: 'Not c' });
  expect((await laptop.outcomeOf(work)).result).toContain('Not c');

  await laptop.outcomeOf(await laptop.give('reader@desk', 'write d.txt D'));
  expect(desk.files()).toEqual(['a.txt', 'b.txt']);

  await desk.relink({ approvals: 'here' });
  const kept = await laptop.give('coder@desk', 'write e.txt E');
  const transcript = async () =>
    JSON.stringify(await laptop.sessions.transcript({ id: kept.session }));
  await soon(transcript).toContain('On desk: Write e.txt waits for approval there.');
  expect((await laptop.inbox.list()).items).toEqual([]);
  await desk.inbox.decide({ id: (await desk.nextItem()).id, decision: 'allow' });
  await laptop.outcomeOf(kept);
  expect(desk.files()).toContain('e.txt');
});

test("a child keeps to its parent's rights, and to the limits of both machines", async () => {
  const [laptop, desk] = await pair(
    { agents: { careful: { approval: 'read-only' }, thrifty: { ...FULL, limits: { calls: 2 } } } },
    { agents: { coder: FULL, frugal: { ...FULL, limits: { calls: 1 } } } },
  );
  await laptop.sees('local/coder@desk');
  const run = (agent: string, prompt: string) => laptop.sessions.start({ agent, prompt });
  const careful = await run('careful', spawn('coder@desk', 'write a.txt A'));
  const asked = await laptop.nextItem();
  expect(asked).toMatchObject({ kind: 'call', title: 'Write a.txt' });
  await laptop.inbox.decide({ id: asked.id, decision: 'deny' });
  await laptop.reaches(careful.id, 'completed');

  await run('thrifty', spawn('coder@desk', 'write b.txt B\nwrite c.txt C'));
  const limit = await laptop.nextItem();
  expect(limit).toMatchObject({ kind: 'limit', agent: 'thrifty' });
  await laptop.inbox.decide({ id: limit.id, decision: 'deny' });
  await soon(() => desk.sessionOf('coder')).toMatchObject({ state: 'cancelled' });
  expect(desk.files()).toEqual(['b.txt']);

  const work = await laptop.give('frugal@desk', 'write d.txt D', 'write e.txt E');
  const farLimit = await laptop.nextItem();
  expect(farLimit.title).toMatch(/^On desk: frugal .* limit of 1 tool calls/);
  expect(desk.files()).toEqual(['b.txt', 'd.txt']);
  await laptop.inbox.decide({ id: farLimit.id, decision: 'allow' });
  expect(await laptop.outcomeOf(work)).toMatchObject({ status: 'completed' });
});

test('Always allow covers the far files that it named, and lifts nobody above a read-only parent', async () => {
  const [laptop, desk] = await pair(
    { agents: { careful: { approval: 'read-only' } } },
    { agents: { coder: {} } },
  );
  // Relative, so that the path would seem to be inside any folder.
  const edit = (path: string) =>
    `ask ${JSON.stringify({ toolCall: { toolCallId: path, title: path, kind: 'edit', locations: [{ path }] } })}`;
  const work = await laptop.give('coder@desk', edit('a'), edit('a'), edit('b'));
  const { id } = await laptop.nextItem();
  await laptop.inbox.decide({ id, decision: 'allow', remember: 'always' });
  const other = await laptop.nextItem();
  expect(other.title).toBe('b');
  await laptop.delegations.cancel({ id: work.id });

  await laptop.sessions.start({ agent: 'careful', prompt: spawn('coder@desk', edit('a')) });
  expect(await laptop.nextItem()).toMatchObject({ agent: 'coder@desk', title: 'a' });
  expect(await desk.nextItem()).toMatchObject({ title: 'a' });
});

test("a read-only parent's rights hold beyond a far worker that has no gate", async () => {
  const [laptop, desk] = await pair(
    { agents: { careful: { approval: 'read-only' } } },
    { agents: { coder: FULL }, identities: [WORKER] },
  );
  const worker = await desk.dialIn(WORKER);
  await laptop.sees('local/worker@desk');
  const target = { name: 'worker@desk' };
  await expect(laptop.delegations.create({ target, prompt: 'Dig', paused: true })).rejects.toThrow(
    'behind no gate',
  );
  await laptop.sessions.start({ agent: 'careful', prompt: spawn(target.name, 'Dig') });
  await laptop.inbox.decide({ id: (await laptop.nextItem()).id, decision: 'allow' });
  const { delegation_id, admission } = await worker.next('cp/delegate');
  await worker.delegate('coder', {
    prompt: 'write a.txt A',
    parent_delegation_id: delegation_id,
    parent_admission: admission,
    deadline: inSeconds(100),
  });
  expect(await desk.sessionOf('coder')).toMatchObject({ approval: 'read-only' });
  expect(await laptop.nextItem()).toMatchObject({ title: 'coder: Write a.txt' });
  expect(desk.files()).toEqual([]);
});

test('pause, step and cancel reach the whole far tree, and paused means that nothing acts', async () => {
  const [laptop, desk] = await pair({}, { agents: { lead: FULL, coder: FULL } });
  const busy = join(desk.root, 'busy');
  writeFileSync(busy, '');
  const loop = `shell while [ -e ${busy} ]; do sleep 0.02; done &`;
  const child = [loop, 'write a.txt A', 'write b.txt B', 'write c.txt C'].join('\n');
  await laptop.operator.breakpoints.create({ path: 'a.txt' });
  const work = await laptop.give('lead@desk', spawn('coder', child, { thread: 'parent' }));
  const view = () => laptop.sessions.get({ id: work.session });
  const holding = (title: string) => ({ state: 'paused', held: [{ call: { title } }] });

  await soon(async () => (await view()).background.join()).toContain('while');
  expect(await view()).toMatchObject({ state: 'pausing' });
  rmSync(busy);
  await soon(view).toMatchObject(holding('coder: Write a.txt'));
  const far = await desk.sessionOf('coder');
  expect(far).toMatchObject({ waitsFor: 'initiator' });
  expect(desk.files()).toEqual([]);

  await laptop.sessions.step({ id: work.session });
  await soon(view).toMatchObject(holding('coder: Write b.txt'));
  expect(desk.files()).toEqual(['a.txt']);

  // Leave that comes during the far person's pause is not kept for later.
  await desk.sessions.pause({ id: far.id });
  await laptop.sessions.step({ id: work.session });
  await soon(view).toMatchObject({ held: [] });
  await soon(() => desk.sessions.get({ id: far.id })).not.toMatchObject({ waitsFor: 'initiator' });
  await desk.sessions.resume({ id: far.id });
  await soon(view).toMatchObject(holding('coder: Write b.txt'));

  expect(await laptop.delegations.cancel({ id: work.id })).toMatchObject({ status: 'cancelled' });
  expect((await desk.sessions.list()).items).toMatchObject([{ live: false }, { live: false }]);
  expect(desk.files()).toEqual(['a.txt']);
});

test("a far worker's last words are in the transcript before its outcome is", async () => {
  const [laptop, desk] = await pair({}, { identities: [WORKER] });
  const worker = await desk.dialIn(WORKER, { extensions: ['flotilla/progress'] });
  const facts = await laptop.operator.events({});
  await facts.next();
  await laptop.give('worker@desk', 'Dig');
  const task = (await worker.next('cp/delegate')) as object;
  worker.post('flotilla/progress', { ...task, text: 'Nearly' });
  await answer(worker, task, 'Dug');
  let said = '';
  for await (const fact of facts) {
    if (fact.type === 'delegation.ended') break;
    if ('entry' in fact && fact.entry.event.type === 'text') said += fact.entry.event.text;
  }
  expect(said).toContain('Nearly');
});

test('far work that no gate holds keeps the session from being paused', async () => {
  const [laptop, desk] = await pair({}, { agents: { lead: FULL }, identities: [WORKER] });
  const worker = await desk.dialIn(WORKER);
  await laptop.operator.breakpoints.create({ path: 'a.txt' });
  const work = await laptop.give(
    'lead@desk',
    spawn('worker', 'Dig', { async: true }),
    'write a.txt A',
  );
  const task = (await worker.next('cp/delegate')) as object;
  await soon(() => laptop.sessions.get({ id: work.session })).toMatchObject({
    state: 'pausing',
    background: ['worker'],
  });
  await answer(worker, task, 'Dug');
  await laptop.reaches(work.session, 'paused');
});

test('a call two machines away passes all three gates, and its cost comes home', async () => {
  const nats = await startNats();
  const [laptop, desk, attic] = await Promise.all([
    startMachine(nats, 'laptop'),
    startMachine(nats, 'desk', { agents: { lead: FULL } }),
    startMachine(nats, 'attic', { agents: { coder: {} } }),
  ]);
  await desk.sees('local/coder@attic');
  const usage = {
    sessionUpdate: 'usage_update',
    used: 1,
    size: 9,
    cost: { amount: 2, currency: 'USD' },
  };
  const child = `send ${JSON.stringify(usage)}\nwrite a.txt A`;
  const work = await laptop.give('lead@desk', spawn('coder@attic', child));
  const { id, title } = await laptop.nextItem();
  expect(title).toBe('coder@attic: Write a.txt');
  await laptop.sessions.pause({ id: work.session });
  await laptop.inbox.decide({ id, decision: 'allow' });
  await laptop.reaches(work.session, 'paused');
  expect(attic.files()).toEqual([]);
  await laptop.sessions.resume({ id: work.session });
  expect(await laptop.reaches(work.session, 'completed')).toMatchObject({ usage: { costUsd: 2 } });
  expect(attic.files()).toEqual(['a.txt']);
});

test('the chain, the depth and the deadline travel with the work, over three machines', async () => {
  const nats = await startNats();
  const [laptop, desk, attic] = await Promise.all([
    startMachine(nats, 'laptop', { identities: [BOSS] }),
    startMachine(nats, 'desk', { identities: [WORKER] }),
    startMachine(nats, 'attic', {
      identities: [WORKER],
      settings: '[namespaces.local]\nmax_depth = 2',
    }),
  ]);
  const [boss, second, third] = await Promise.all([
    laptop.dialIn(BOSS),
    desk.dialIn(WORKER),
    attic.dialIn(WORKER),
  ]);
  await laptop.sees('local/worker@desk', 'local/worker@attic');
  await desk.sees('local/boss@laptop', 'local/worker@attic');
  await attic.sees('local/boss@laptop', 'local/worker@desk');
  expect(await laptop.linked()).toEqual(['local/worker@attic', 'local/worker@desk']);
  const under = (task: { delegation_id: string; admission: number }) => ({
    parent_delegation_id: task.delegation_id,
    parent_admission: task.admission,
    deadline: inSeconds(100),
  });
  type Task = Parameters<typeof under>[0] & { deadline: string };

  const deadline = inSeconds(300);
  await boss.delegate('worker@desk', { deadline });
  const task = (await second.next('cp/delegate')) as Task;
  expect(task).toMatchObject({ from: 'local/boss@laptop' });
  expect(Math.abs(Date.parse(task.deadline) - Date.parse(deadline))).toBeLessThan(20_000);
  expect((await second.delegate('boss@laptop', under(task))).error?.message).toContain('cycle');

  await second.delegate('worker@attic', under(task));
  const subtask = (await third.next('cp/delegate')) as Task;
  expect(subtask).toMatchObject({ chain: ['local/boss@laptop', 'local/worker@desk'] });
  expect((await third.delegate('boss@laptop', under(subtask))).error?.message).toContain('depth 3');
  await answer(third, subtask, 'Done above');
  expect(await second.next('cp/delegate_result')).toMatchObject({ result: 'Done above' });

  writeFileSync(
    attic.home.settingsFile,
    '[namespaces.local]\nmax_depth = 2\nallow_worker_initiation = false\n' +
      `[[agents]]\n${Object.entries(WORKER)
        .map(([key, value]) => `${key} = "${value}"`)
        .join('\n')}`,
  );
  await soon(
    async () => (await third.delegate('boss@laptop', { deadline: inSeconds(-1) })).error?.message,
  ).toContain('may not initiate');
  await second.delegate('worker@attic', under(task));
  expect(await second.next('cp/delegate_result')).toMatchObject({
    status: 'failed',
    error: 'attic refused the work: workers may not initiate delegations in local',
  });
});

test("a terminal shows a linked agent's words once, and a pipe gets its result alone", async () => {
  const [laptop] = await pair({}, { agents: { coder: FULL } });
  await laptop.sees('local/coder@desk');
  const env = { FLOTILLA_HOME: laptop.home.root, FLOTILLA_ADMIN_KEY: ADMIN_KEY };
  const run = (terminal: boolean) =>
    start(['run', 'coder@desk', 'say Ahoy'], { env, terminal }).ended;
  const [shown, piped] = await Promise.all([run(true), run(false)]);
  // The prompt is shown too.
  expect(shown.stdout.match(/(?<!say )Ahoy/g), shown.stdout).toHaveLength(1);
  expect(piped).toMatchObject({ code: 0, stdout: 'Ahoy\n' });
});
