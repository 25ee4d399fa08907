import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { create } from '../rituals/setup.ts';
import { family, FULL, spawn } from '../sessions/family.ts';
import { ADMIN_KEY, startTestFleet } from '../support/fleet.ts';
import { temporaryFolder } from '../support/folder.ts';

test('find who touched a file, replay the run, export it and run it again', async () => {
  const agents = { coder: { approval: 'ask' }, other: { approval: 'full' } };
  const { operator, reaches, rest, url } = await startTestFleet({ agents });
  const download = async (path: string) => {
    const headers = { authorization: `Bearer ${ADMIN_KEY}` };
    return (await fetch(`${url}/api/history${path}`, { headers })).text();
  };
  const cwd = await temporaryFolder();
  const prompt = `write auth.ts \`\`\`${'x'.repeat(500)}`;
  const { id: session } = await operator.sessions.start({ agent: 'coder', prompt, cwd });
  const { held, delegation: id = '' } = await reaches(session, 'waiting');
  await rest('POST', `/inbox/${held[0]?.id}`, { decision: 'allow' });
  await reaches(session, 'completed');

  const q = join(cwd, 'auth.ts');
  const { body } = await rest('GET', `/delegations?q=${q}&agent=coder&status=&since=2020-01-01`);
  expect(body.items).toMatchObject([{ id, to: 'local/coder', prompt }]);
  const { items } = await operator.delegations.list({ excerpts: true });
  expect(items[0]?.prompt).toMatch(/^write auth.{1,160}…$/);
  expect(await rest('GET', '/delegations?since=soon')).toMatchObject({ status: 400 });

  const run = await operator.history.run({ id });
  expect(run).toMatchObject({ delegations: [{ id }], sessions: [{ id: session }], more: false });
  const events = run.entries.map(({ event }) => event);
  expect(events.filter(({ type }) => type === 'held' || type === 'released')).toMatchObject([
    { call: { id: held[0]?.call.id }, needsApproval: true },
    { callId: held[0]?.call.id, decision: 'allow' },
  ]);
  expect((await operator.history.run({ id, after: run.cursor })).entries).toEqual([]);

  expect(await download(`/runs/${id}/export`)).toContain(`\`\`\`\`text\n${prompt}\n\`\`\`\``);
  expect(JSON.parse(await download(`/runs/${id}/export?format=json`))).toMatchObject({
    entries: { length: events.length },
  });
  expect((await rest('GET', '/control-plane/state')).body.health).toMatchObject([
    { agent: 'local/coder', hour: { successRate: 1, costUsd: null } },
  ]);

  const changes = { prompt: 'write auth.ts again', target: { name: 'other' } };
  const again = await operator.delegations.again({ id, ...changes });
  expect(again).toMatchObject({ from: 'operator', to: 'local/other', rootId: again.id });
  await reaches(again.session ?? '', 'completed');
  expect(readFileSync(q, 'utf8')).toContain('again');
  expect(await rest('POST', `/delegations/${again.id}/again`)).toMatchObject({ status: 200 });
  expect(await rest('POST', '/delegations/none/again')).toMatchObject({ status: 404 });

  await operator.delegations.again({ id, prompt: '=SUM("a",1)' });
  expect(await download('/export?q=SUM')).toMatch(
    /^id,created,.*\r\n.*,"'=SUM\(""a"",1\)",.*\r\n$/,
  );
});

test('each turn of a session has its own cost, and its own run', async () => {
  const { operator, reaches } = await startTestFleet({ agents: { coder: {} } });
  const costs = (amount: number) => {
    const usage = { used: 1, size: 9, cost: { amount, currency: 'USD' } };
    return `send ${JSON.stringify({ sessionUpdate: 'usage_update', ...usage })}`;
  };
  const { id } = await operator.sessions.start({
    agent: 'coder',
    prompt: costs(2),
    mode: 'session',
  });
  await operator.sessions.prompt({ id, prompt: costs(5) });
  await operator.sessions.prompt({ id, prompt: 'say free' });
  const turns = async () => (await operator.delegations.list({ status: 'completed' })).items;
  await expect.poll(turns).toHaveLength(3);
  const { delegation = '' } = await reaches(id, 'idle');

  const usages = (await turns()).map(({ usage }) => usage);
  expect(usages).toEqual([undefined, { costUsd: 3 }, { costUsd: 2 }]);
  expect((await operator.history.health({ agent: 'coder' })).items).toMatchObject([
    { day: { ended: 3, costUsd: 5, costed: 2, tokens: null } },
  ]);
  const { entries } = await operator.history.run({ id: delegation });
  expect(entries.map(({ event }) => event.type)).toEqual(['prompt', 'text', 'outcome']);
});

test('running again is refused where the folder is gone, or the prompt would leak', async () => {
  const settings = '[namespaces.quiet]\nmetadata_only = true';
  const agents = { coder: {}, hidden: { namespace: 'quiet' } };
  const { operator, reaches } = await startTestFleet({ agents, settings });
  const { again } = operator.delegations;
  const cwd = await temporaryFolder();
  const session = await operator.sessions.start({ agent: 'hidden', prompt: 'say hush', cwd });
  const { delegation: id = '' } = await reaches(session.id, 'completed');

  await expect(again({ id, target: { name: 'coder' } })).rejects.toThrow('prompt is private');
  rmSync(cwd, { recursive: true });
  await expect(again({ id })).rejects.toThrow(`cwd ${cwd} is not a folder`);
  const elsewhere = await temporaryFolder();
  const second = await again({ id, cwd: elsewhere });
  expect(await reaches(second.session ?? '', 'completed')).toMatchObject({ cwd: elsewhere });
});

test('a child that never started runs again in its place, and under its parent’s rights', async () => {
  const fleet = await family({
    boss: { approval: 'read-only' },
    coder: { ...FULL, maxSessions: 1 },
  });
  const { operator, sessions, reaches } = fleet;
  const cwd = await temporaryFolder();
  const busy = await sessions.start({ agent: 'coder', prompt: 'think-until never' });
  const boss = await fleet.run([spawn('coder', 'write late.txt x')], { cwd });
  const queued = async () => (await operator.delegations.list({ status: 'queued' })).items;
  await expect.poll(queued).toMatchObject([{ to: 'local/coder' }]);
  let { id } = (await queued())[0]!;
  await sessions.cancel({ id: boss });
  await sessions.cancel({ id: busy.id });

  for (let attempt = 0; attempt < 2; attempt++) {
    ({ id } = await operator.delegations.again({ id }));
    const { id: session, ...view } = await fleet.child('coder', 'waiting');
    expect(view).toMatchObject({ cwd, approval: 'read-only', delegation: id });
    await sessions.cancel({ id: session });
    await reaches(session, 'cancelled');
  }
});

test('a workflow that a read-only agent ran is retried under those rights', async () => {
  const fleet = await family({ boss: { approval: 'read-only' }, coder: FULL });
  const steps = [{ id: 'a', target: { name: 'coder' }, prompt: 'write late.txt x' }];
  await create(fleet, 'workflows', { name: 'flow', steps });
  await fleet.run([spawn('workflow:flow', 'go')]);
  await fleet.sessions.cancel({ id: (await fleet.child('coder', 'waiting')).id });
  const { id } = await fleet.child('workflow:flow', 'failed');
  const { items } = await fleet.sessions.tree({ id });
  expect(items.map(({ agent }) => agent)).toEqual(['boss', 'workflow:flow', 'coder']);

  const { rituals } = fleet.operator;
  await rituals.retry({ id: (await rituals.runs({ unit: 'workflows' })).items[0]!.id });
  expect(await fleet.child('coder', 'waiting')).toMatchObject({ approval: 'read-only' });
});

test('a running fleet removes what cp.toml no longer keeps, but for what the Inbox offers', async () => {
  const first = await startTestFleet({ agents: { coder: {}, gone: {} } });
  const start = async (agent: string, mode: 'run' | 'session') => {
    const { id } = await first.operator.sessions.start({ agent, prompt: 'say old', mode });
    return (await first.reaches(id, mode === 'run' ? 'completed' : 'idle')).id;
  };
  const [offered] = await Promise.all([
    start('coder', 'session'),
    start('coder', 'run'),
    start('gone', 'session'),
  ]);
  await first.stop();
  rmSync(join(first.home.workspace, 'agents', 'gone.yaml'));
  {
    using database = new DatabaseSync(first.home.database);
    const time = Date.now() - 3 * 24 * 60 * 60 * 1000;
    database.exec(`UPDATE delegations SET created_at = ${time}, ended_at = ${time}`);
  }

  const { operator } = await startTestFleet({ root: first.root, settings: 'history_max_days = 2' });
  const sessions = async () => (await operator.sessions.list()).items;
  await expect.poll(sessions).toMatchObject([{ id: offered, state: 'interrupted' }]);
});
