import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FULL } from '../sessions/family.ts';
import { eventually, isRunning, startGateway } from './harness.ts';

test('it starts on first use, stops when idle, and is not woken by a list', async () => {
  const fleet = await startGateway();
  await fleet.add('odd', fleet.odd({ idleSecs: 0.1 }));
  const client = await fleet.outsider();
  expect(fleet.diary()).toEqual([]);
  const pid = await client.text('odd__pid');
  await eventually(() => isRunning(pid)).toBe(false);
  expect(await client.names()).toContain('odd__pid');
  expect(fleet.diary()).toEqual([`started ${pid}`]);
  expect(await client.text('odd__pid')).toMatch(/^\d+$/);
});

test('sessions share a server unless it is per session, and none outlives its owner', async () => {
  const fleet = await startGateway({ boss: { ...FULL, mcpServers: ['shared', 'own'] } });
  await fleet.add('shared', fleet.odd());
  await fleet.add('own', fleet.odd({ perSession: true }));
  const [one, two] = [await fleet.insider(), await fleet.insider()];
  const shared = await one.text('shared__pid');
  expect(await two.text('shared__pid')).toBe(shared);
  const first = await one.text('own__pid');
  await fleet.sessions.cancel({ id: one.id });
  await eventually(() => isRunning(first)).toBe(false);
  const second = await two.text('own__pid');
  expect([shared, second].map(isRunning)).toEqual([true, true]);
  await fleet.stop();
  expect([shared, second].map(isRunning)).toEqual([false, false]);
});

test('a crash is explained without the secret, and the server comes back by itself', async () => {
  const fleet = await startGateway();
  await fleet.operator.secrets.set({ name: 'token', value: 'hunter2-hunter2' });
  await fleet.add('odd', fleet.odd({ grants: ['secrets'] }, { TOKEN: '${secret:token}' }));
  const client = await fleet.outsider();
  expect(await client.text('odd__fail')).toContain('[secret] was refused');
  const lastError = 'It exited (3). out of luck with [secret]';
  expect(await client.text('odd__crash')).toContain(lastError);
  await eventually(fleet.diary).toHaveLength(2);
  await eventually(() => fleet.status('odd')).toMatchObject({
    reachability: 'reachable',
    lastError,
  });

  const pid = await client.text('odd__pid');
  await fleet.operator.secrets.set({ name: 'token', value: 'rotated-rotated' });
  await eventually(() => isRunning(pid)).toBe(false);
});

test('an answer past the limit is refused, and the server is replaced', async () => {
  const fleet = await startGateway();
  await fleet.add('odd', fleet.odd());
  const client = await fleet.outsider();
  expect(await client.text('odd__flood')).toContain('more than the limit of 33554432 bytes');
  await eventually(() => client.text('odd__pid')).toMatch(/^\d+$/);
});

test('a call in flight ends on the old definition, which then goes', async () => {
  const fleet = await startGateway();
  await fleet.add('odd', fleet.odd());
  const client = await fleet.outsider();
  const path = join(fleet.root, 'go');
  const waiting = client.text('odd__wait', { path });
  await eventually(fleet.diary).toContain('waiting');
  await fleet.edit('odd', fleet.odd({}, { OTHER: 1 }));
  const newer = await client.text('odd__pid');
  writeFileSync(path, '');
  const older = await waiting;
  expect(fleet.diary()).toEqual([`started ${older}`, 'waiting', `started ${newer}`]);
  await eventually(() => isRunning(older)).toBe(false);
});

test('a dead server and a mute one hold up no other, and say what is wrong', async () => {
  const fleet = await startGateway();
  await fleet.add('dead', { command: ['no-such-server'] });
  await fleet.add('mute', fleet.odd({}, { FAULT: 'mute' }));
  await fleet.add('odd', fleet.odd({ callTimeoutSecs: 0.5 }));
  const client = await fleet.outsider();
  await client.text('odd__pid');
  expect(await client.names()).toEqual(expect.arrayContaining(['odd__pid', 'search_tools']));
  expect(await client.text('dead__x')).toContain('is not on your PATH');
  expect(await client.text('odd__wait', { path: '/never' })).toContain('callTimeoutSecs (0.5)');
  expect(await fleet.status('dead')).toMatchObject({ reachability: 'unreachable' });
  const late = await fleet.test(fleet.odd({ startTimeoutSecs: 0.2 }, { FAULT: 'mute' }));
  expect(late.body.error).toContain('startTimeoutSecs (0.2)');
  await fleet.stop();
  const pids = fleet.diary().flatMap((line) => /\d+/.exec(line) ?? []);
  expect(pids.filter(isRunning)).toEqual([]);
});

test.each([
  [{}, 'needs a \\"command\\" or a \\"url\\"'],
  [{ command: ['x'], name: 'a__b' }, 'name'],
  [{ url: 'ftp://127.0.0.1/' }, 'http or https'],
  [{ url: 'http://127.0.0.1/', headers: { Authorization: 'Bearer abc' } }, 'store it in Keys'],
])('%j is refused', async (fields, cause) => {
  const { rest } = await startGateway();
  const { status, body } = await rest('POST', '/mcp-servers', { name: 'a', ...fields });
  expect([status, JSON.stringify(body)]).toEqual([400, expect.stringContaining(cause)]);
});
