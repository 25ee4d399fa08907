import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { homeAt } from '../../src-main/base/home.ts';
import { start } from '../cli/cli.ts';
import { FULL } from '../sessions/family.ts';
import { writeAgent } from '../support/fleet.ts';
import { temporaryFolder } from '../support/folder.ts';
import { answer, identity, soon, startMachine } from './machines.ts';
import { startNats } from './network.ts';

const BOSS = identity('boss', 'primary');
const WORKER = identity('worker', 'worker');

test('work outlasts lost bytes and a killed server, and the local plane never notices', async () => {
  const nats = await startNats();
  const [laptop, desk] = await Promise.all([
    startMachine(nats, 'laptop', { identities: [BOSS, WORKER] }),
    startMachine(nats, 'desk', { agents: { coder: FULL } }),
  ]);
  const [boss, worker] = await Promise.all([laptop.dialIn(BOSS), laptop.dialIn(WORKER)]);
  await laptop.operator.breakpoints.create({ command: 'echo' });
  const work = await laptop.give('coder@desk', 'shell echo a >> log', 'say Done');
  await laptop.reaches(work.session, 'paused');

  desk.cable.cut();
  await laptop.sessions.resume({ id: work.session });
  await nats.kill();
  desk.cable.drop();
  desk.cable.mend();
  await soon(laptop.status).toMatchObject({
    reachability: 'unreachable',
    lastError: expect.stringContaining('NATS server') as string,
  });
  await boss.delegate('worker');
  await answer(worker, (await worker.next('cp/delegate')) as object, 'At home');
  expect(await boss.next('cp/delegate_result')).toMatchObject({ result: 'At home' });
  const later = await laptop.give('coder@desk', 'say Given meanwhile');
  expect(desk.files()).toEqual([]);

  const { port } = await startNats();
  for (const { cable } of [laptop, desk]) cable.leadTo(port);
  expect(await laptop.outcomeOf(work)).toMatchObject({ status: 'completed', result: 'Done' });
  expect(await laptop.outcomeOf(later)).toMatchObject({ result: 'Given meanwhile' });
  expect((await desk.delegations.list({})).items).toHaveLength(2);
  expect(await desk.sessions.list()).toMatchObject({ items: [{ calls: 0 }, { calls: 1 }] });
  expect(await laptop.status()).toMatchObject({ reachability: 'reachable' });
});

test('work on its way gets through a server that comes back with a smaller max_payload', async () => {
  const [nats, smaller] = await Promise.all([startNats(), startNats('max_payload: 4096')]);
  const [laptop, desk] = await Promise.all([
    startMachine(nats, 'laptop'),
    startMachine(nats, 'desk', { identities: [WORKER] }),
  ]);
  const worker = await desk.dialIn(WORKER);
  const work = await laptop.give('worker@desk', 'Write at length');
  const task = (await worker.next('cp/delegate')) as object;
  const long = 'ü€'.repeat(10_000);
  desk.cable.cut();
  await answer(worker, task, long);
  await nats.kill();
  for (const { cable } of [laptop, desk]) {
    cable.leadTo(smaller.port);
    cable.drop();
    cable.mend();
  }
  expect(await laptop.outcomeOf(work)).toMatchObject({ status: 'completed', result: long });
});

test('after a long partition or a death both sides end the work, once, and late bytes start nothing', async () => {
  const nats = await startNats();
  const link = { leaseSecs: 8 };
  const home = homeAt(await temporaryFolder());
  await writeAgent(home.workspace, 'doomed', { cwd: await temporaryFolder() });
  await mkdir(join(home.workspace, 'links'));
  const entry = { ...link, url: nats.url, machine: 'attic', share: ['local'] };
  await writeFile(join(home.workspace, 'links/home.yaml'), JSON.stringify(entry));
  const attic = start(['serve', '--port', '0'], { env: { FLOTILLA_HOME: home.root } });
  await attic.says(/listening/);
  const [laptop, desk] = await Promise.all([
    startMachine(nats, 'laptop', { identities: [BOSS], link }),
    startMachine(nats, 'desk', { agents: { coder: {} }, identities: [WORKER], link }),
  ]);
  const [boss, worker] = await Promise.all([
    laptop.dialIn(BOSS),
    desk.dialIn(WORKER, { max_delegated_sessions: 4 }),
  ]);
  await laptop.sees('local/doomed@attic', 'local/coder@desk', 'local/worker@desk');
  await boss.delegate('doomed@attic', { prompt: 'write a.txt A' });
  await boss.delegate('coder@desk', { prompt: 'write b.txt B' });
  await boss.delegate('worker@desk');
  const task = (await worker.next('cp/delegate')) as object;
  await soon(async () => (await laptop.inbox.list()).items).toHaveLength(2);

  attic.child.kill('SIGKILL');
  desk.cable.cut();
  await boss.delegate('worker@desk', { prompt: 'Too late' });
  await answer(worker, task, 'Unheard');
  for (const { id } of (await laptop.inbox.list()).items)
    await laptop.inbox.decide({ id, decision: 'allow' });
  for (let outcomes = 0; outcomes < 4; outcomes++) {
    expect(await boss.next('cp/delegate_result')).toMatchObject({
      status: 'target_disconnected',
      error: expect.stringContaining('leaseSecs = 8') as string,
    });
  }
  await soon(() => desk.sessionOf('coder')).toMatchObject({ live: false });
  await soon(laptop.linked).toEqual([]);

  desk.cable.mend();
  const fresh = await laptop.give('worker@desk', 'Afresh');
  const next = (await worker.next('cp/delegate')) as object;
  expect(next).toMatchObject({ prompt: 'Afresh' });
  await answer(worker, next, 'Back');
  expect(await laptop.outcomeOf(fresh)).toMatchObject({ result: 'Back' });
  expect(desk.files()).toEqual([]);
  expect((await boss.unread()).filter(({ method }) => method)).toEqual([]);
  expect((await laptop.inbox.list()).items).toEqual([]);
});
