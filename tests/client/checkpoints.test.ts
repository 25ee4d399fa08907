import { once } from 'node:events';
import { describe, expect, onTestFinished, test } from 'vitest';
import { FULL, spawn } from '../sessions/family.ts';
import { DialIn, registration } from '../support/dial-in.ts';
import { startTestFleet } from '../support/fleet.ts';
import { identity, joined, puppet, SETTINGS } from './joined.ts';

const W1 = { name: 'w1' };

/** `w1` has both extensions. `begin` gives it a task, and finds the task's session. */
async function gated(agents?: Record<string, object>) {
  const fleet = await joined('', agents);
  const { sessions } = fleet.operator;
  const worker = await puppet({ ...fleet.as('w1'), extensions: ['checkpoint', 'progress'] });
  const sessionOf = async (name: string) => {
    const find = async () =>
      (await sessions.list()).items.find((one) => one.agent === name && one.live);
    await expect.poll(find, { interval: 10 }).toBeDefined();
    return (await find())!.id;
  };
  const begin = async (options = {}) => {
    const work = await fleet.boss.delegate(W1, 'Deploy', options);
    return { work, task: await worker.next(), id: await sessionOf('w1') };
  };
  return { ...fleet, sessions, worker, sessionOf, begin };
}

describe('the controls', () => {
  test('it is pausing until it stands at a checkpoint, and a step passes exactly one', async () => {
    const { begin, sessions, reaches, operator } = await gated();
    const progress: string[] = [];
    const { work, task, id } = await begin({ onProgress: (text: string) => progress.push(text) });
    await task.checkpoint('Build');
    expect(await sessions.pause({ id })).toMatchObject({ state: 'pausing', gate: 'asked-calls' });

    const second = task.checkpoint('Upload');
    expect((await reaches(id, 'paused')).held).toMatchObject([{ call: { title: 'Upload' } }]);
    expect(await operator.status.get()).toMatchObject({ activity: 'paused', ungatedWork: 0 });
    expect(await sessions.step({ id })).toMatchObject({ state: 'stepping' });
    await second;
    task.progress('Uploaded');
    const third = task.checkpoint('Switch');
    expect(await reaches(id, 'paused')).toMatchObject({ calls: 2 });
    await sessions.resume({ id });
    await third;
    task.finish('Live');

    expect(await work.outcome).toEqual({ status: 'completed', result: 'Live' });
    expect(progress).toEqual(['Uploaded']);
    expect(await reaches(id, 'completed')).toMatchObject({ calls: 3, cwd: '', guest: true });
    const { items } = await sessions.transcript({ id });
    const said = items.flatMap(({ event }) => (event.type === 'text' ? event.text.trim() : []));
    expect(said).toEqual(['Uploaded', 'Live']);
  });

  test('Pause all and breakpoints hold it, and a denial carries its note', async () => {
    const { begin, reaches, operator, rest } = await gated();
    await operator.pauseAll();
    const { task, id } = await begin();
    const first = task.checkpoint('Build');
    await reaches(id, 'paused');
    await operator.resumeAll();
    await first;

    expect((await rest('POST', '/breakpoints', { command: 'drop *' })).status).toBe(200);
    await task.checkpoint('Read the tables');
    const denied = task.checkpoint('Drop the tables').catch((error: unknown) => error);
    const [hold] = (await reaches(id, 'paused')).held;
    await rest('POST', `/inbox/${hold!.id}`, { decision: 'deny', note: 'Never' });
    expect(await denied).toMatchObject({ name: 'CheckpointDenied', note: 'Never' });
  });
});

describe('a held task ends as any other does', () => {
  async function held(options = {}) {
    const fleet = await gated();
    await fleet.operator.pauseAll();
    const begun = await fleet.begin(options);
    const waiting = begun.task.checkpoint('Go').then(() => 'passed', String);
    await fleet.reaches(begun.id, 'paused');
    return { ...fleet, ...begun, waiting };
  }

  test("by the person's cancel, having kept its place until then", async () => {
    const { boss, sessions, id, work, waiting } = await held();
    await expect(boss.delegate(W1, 'More')).rejects.toMatchObject({ code: -32005 });
    expect(await sessions.cancel({ id })).toMatchObject({ state: 'cancelled' });
    expect(await work.outcome).toMatchObject({ status: 'cancelled' });
    expect(await waiting).toContain('was cancelled');
    await boss.delegate(W1, 'More');
  });

  test("by its initiator's cancel", async () => {
    const { reaches, id, work, waiting } = await held();
    await work.cancel('Changed my mind');
    expect(await waiting).toContain('Changed my mind');
    await reaches(id, 'cancelled');
  });

  test('by its deadline, which runs on', async () => {
    const { boss, worker, operator } = await gated();
    await operator.pauseAll();
    const work = await boss.delegate(W1, 'Deploy', { timeoutSecs: 2 });
    await expect((await worker.next()).checkpoint('Go')).rejects.toThrow('deadline exceeded');
    expect(await work.outcome).toEqual({ status: 'timeout', error: 'deadline exceeded' });
  });

  test('by a disconnect', async () => {
    const { reaches, worker, id, work } = await held();
    await worker.agent.close();
    expect(await work.outcome).toMatchObject({ status: 'target_disconnected' });
    expect(await reaches(id, 'failed')).toMatchObject({ error: 'local/w1 disconnected', held: [] });
  });

  test('by a shutdown, after which nobody is asked to resume it', async () => {
    const { stop, root, id, work } = await held();
    await stop();
    expect(await work.outcome).toMatchObject({ status: 'target_disconnected' });
    const { operator } = await startTestFleet({ root });
    expect((await operator.inbox.list()).items).toEqual([]);
    await expect(operator.sessions.resume({ id })).rejects.toThrow('runs elsewhere');
  });
});

describe('in a tree', () => {
  test('a pause above it waits for its checkpoint, and a cancel above it reaches it', async () => {
    const { sessions, worker, reaches } = await gated({ lead: FULL });
    const { id } = await sessions.start({ agent: 'lead', prompt: spawn('w1', 'Deploy') });
    const task = await worker.next();
    expect(await sessions.pause({ id })).toMatchObject({ state: 'pausing', stillRunning: ['w1'] });
    const waiting = task.checkpoint('Go').catch(String);
    await reaches(id, 'paused');
    await sessions.cancel({ id });
    expect(await waiting).toContain('Its parent ended');
  });

  test('a local child keeps its own limits, and runs on when the worker has answered', async () => {
    const { begin, sessionOf, reaches, rest, operator } = await gated({
      thrifty: { ...FULL, limits: { calls: 1 } },
    });
    const { task, id } = await begin();
    const child = await task.delegate({ name: 'thrifty' }, 'write a.txt 1\nwrite b.txt 2');
    expect(await reaches(await sessionOf('thrifty'), 'waiting')).toMatchObject({ parent: id });
    task.finish('Handed on');
    await reaches(id, 'completed');
    const [limit] = (await operator.inbox.list()).items;
    await rest('POST', `/inbox/${limit!.id}`, { decision: 'allow' });
    expect(await child.outcome).toMatchObject({ status: 'completed' });
  });

  test("the person's cancel takes the work below it", async () => {
    const { begin, sessions, as } = await gated();
    const plain = await puppet(as('w2'));
    const { task, id } = await begin();
    await task.delegate({ name: 'w2' }, 'Help');
    const below = await plain.next();
    expect(await sessions.pause({ id })).toMatchObject({ stillRunning: ['w2'] });
    await Promise.all([once(below.signal, 'abort'), sessions.cancel({ id })]);
  });
});

describe('on the wire', () => {
  const BOTH = ['flotilla/checkpoint', 'flotilla/progress'];

  async function raw() {
    const fleet = await startTestFleet({ settings: SETTINGS() });
    const join = async (name: string, extensions?: unknown) => {
      const who = identity(name, name === 'boss' ? 'primary' : 'worker');
      const client = await DialIn.connect(fleet.url, who.key);
      onTestFinished(() => client[Symbol.dispose]());
      const ack = await client.call('cp/register', registration(who, { extensions }));
      return Object.assign(client, { ack: ack.result as object });
    };
    return { ...fleet, join };
  }

  test('a client that did not ask sees nothing new', async () => {
    const { join, operator } = await raw();
    const [boss, w2] = [await join('boss'), await join('w2', 'something else')];
    const w1 = await join('w1', [...BOTH, 'unheard-of']);
    expect(w1.ack).toMatchObject({ extensions: BOTH });
    for (const { ack } of [boss, w2]) expect(ack).not.toHaveProperty('extensions');

    await boss.delegate('w2');
    expect((await w2.call(BOTH[0]!, await w2.next('cp/delegate'))).error?.code).toBe(-32601);
    expect((await operator.sessions.list()).items).toEqual([]);
    await boss.delegate('w1');
    await w1.call(BOTH[1]!, { ...(await w1.next('cp/delegate')), text: 'Half way' });
    expect(await boss.unread()).toEqual([]);
  });

  test("checkpoints are bounded and one's own, and a result counts at once", async () => {
    const { join, operator } = await raw();
    const [boss, w1, w2] = [await join('boss'), await join('w1', BOTH), await join('w2', BOTH)];
    await operator.pauseAll();
    await boss.delegate('w1');
    const params = { ...(await w1.next('cp/delegate')), label: 'Go' };
    expect((await w2.call(BOTH[0]!, params)).result).toEqual({ decision: 'cancelled' });
    for (let count = 0; count < 64; count++) w1.post(BOTH[0]!, params);
    expect((await w1.call(BOTH[0]!, params)).error?.code).toBe(-32005);

    w1.post('cp/delegate_result', { ...params, status: 'timeout', result: 'Half' });
    w1.socket.close();
    expect(await boss.next('cp/delegate_result')).toMatchObject({
      status: 'timeout',
      result: 'Half',
    });
  });
});
