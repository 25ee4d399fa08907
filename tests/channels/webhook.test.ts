import { createHmac } from 'node:crypto';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { homeAt } from '../../src-main/base/home.ts';
import { GATED, SECRET, startChannels, webhook } from './channel-fleet.ts';

const signed = (body: string, secret = SECRET) => ({
  'x-hub-signature-256': `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`,
});

test('a signed message fills the prompt once, and stays out of the run record', async () => {
  const fleet = await startChannels(webhook({ prompt: 'say {{event}}: {{message}}' }));
  const message = 'naïve {{event}} ${secret:hook} $&';
  const { body } = await fleet.post(message, { ...signed(message), 'x-github-event': 'push' });
  expect(await fleet.finished(body.id)).toMatchObject({
    status: 'completed',
    result: `push: ${message}`,
  });
  expect((await fleet.post(message, signed(message))).body.id).toBe(body.id);
  expect(JSON.stringify(await fleet.runs())).not.toContain('naïve');
});

test('the bearer is taken in any letter case and spacing, as HTTP allows', async () => {
  const fleet = await startChannels(webhook());
  const { body } = await fleet.post('say hi', { authorization: `bearer  ${SECRET}` });
  expect(await fleet.finished(body.id)).toMatchObject({ status: 'completed', result: 'hi' });
});

test('bad requests are refused by cause, and start nothing', async () => {
  const fleet = await startChannels({
    ...webhook(),
    unset: webhook({ secret: '${secret:none}' }).hook,
  });
  const replies = [
    await fleet.post('say hi', {}),
    await fleet.post('say hi', { authorization: 'Bearer wrong' }),
    await fleet.post('say hi', signed('say other')),
    await fleet.post('say hi', fleet.bearer, 'nobody'),
    await fleet.post(' \n'),
    await fleet.post(Buffer.from([0xff, 0xfe, 0x41])),
    await fleet.post('x'.repeat(128 * 1024 + 1)),
    await fleet.post('say hi', signed('say hi', ''), 'unset'),
    await fleet.poll('no-such-run'),
  ];
  expect(replies.map(({ status }) => status)).toEqual([
    401, 401, 401, 404, 400, 400, 413, 503, 404,
  ]);
  expect(await fleet.runs()).toEqual([]);
  expect(await fleet.listing()).toContain('is not set');
});

test('a repeated delivery runs once and gets the first answer, also after a restart', async () => {
  const first = await startChannels(webhook());
  const headers = { ...first.bearer, 'idempotency-key': 'one' };
  const twins = await Promise.all([first.post('say hi', headers), first.post('say hi', headers)]);
  const answer = await first.finished(twins[0].body.id);
  expect(twins[1].body.id).toBe(answer.id);
  await first.stop();

  const second = await startChannels({}, { root: first.root });
  expect((await second.post('say other', headers)).body).toEqual({ ...answer, result: 'hi' });
  expect(await second.runs()).toHaveLength(1);
});

test('over its rate it says when to come back, and does not use the delivery up', async () => {
  const fleet = await startChannels(webhook({ maxPerHour: 1 }));
  await fleet.ask('say one');
  const headers = { ...fleet.bearer, 'x-github-delivery': 'two' };
  const refused = await fleet.post('say two', headers);
  expect(refused.status).toBe(429);
  expect(refused.body.error).toContain('maxPerHour = 1');
  expect(Number(refused.headers.get('retry-after'))).toBeGreaterThan(3500);

  await fleet.rest('PUT', '/channels/hook', { name: 'hook', ...webhook({ maxPerHour: 2 }).hook });
  expect((await fleet.finished((await fleet.post('say two', headers)).body.id)).result).toBe('two');
});

test('Pause all holds the work, and the sender polls for the answer', async () => {
  const fleet = await startChannels(webhook());
  await fleet.operator.pauseAll();
  const { status, headers, body } = await fleet.post('shell pwd\nsay done');
  expect([status, headers.get('location')]).toEqual([202, `/hooks/hook/${body.id}`]);
  await fleet.operator.resumeAll();
  expect((await fleet.finished(body.id)).result).toBe('done');
});

test("an entry's fault is named, and Test shows where work would go", async () => {
  const fleet = await startChannels({});
  const draft = { name: 'hook', ...webhook().hook };
  const save = async (fault: object) =>
    (await fleet.rest('POST', '/channels', { ...draft, ...fault })).body.message;
  expect(await save({ secret: 'plain' })).toContain('Keys screen');
  expect(await save({ prompt: '{{file}}' })).toContain('{{file}} is unknown');
  expect(await save({ source: 'Folder' })).toContain('folder: a folder channel needs it');
  const { body } = await fleet.rest('POST', '/channels/test', draft);
  expect(body.facts).toContainEqual({ label: 'Rights', value: `read-only, in ${fleet.cwd}` });
});

test('a burst of deliveries is not taken for a channel that feeds itself', async () => {
  const agents = { helper: { ...GATED, maxSessions: 12 } };
  const fleet = await startChannels(webhook({ rights: 'ask' }), { agents });
  for (let sent = 1; sent <= 12; sent++) {
    fleet.post('think-until never').catch(() => 'cut off when the test ends');
    await expect.poll(async () => (await fleet.operator.sessions.list()).items).toHaveLength(sent);
  }
  expect((await fleet.runs()).map(({ status }) => status)).toEqual(Array(12).fill('running'));
});

test('a delivery that is taken for part of a loop can be sent again', async () => {
  const fleet = await startChannels(webhook({ rights: 'ask' }));
  const { sessions } = fleet.operator;
  const running = async () =>
    (await sessions.list()).items.filter(({ state }) => state === 'running');
  let previous: string | undefined;
  for (let sent = 1; sent <= 10; sent++) {
    fleet.post('think-until never').catch(() => 'cut off when the test ends');
    await expect.poll(running).toHaveLength(previous ? 2 : 1);
    if (previous) await sessions.cancel({ id: previous });
    previous = (await running())[0]!.id;
  }
  const resend = () => fleet.post('say hi', { ...fleet.bearer, 'idempotency-key': 'eleventh' });
  expect(await resend()).toMatchObject({
    status: 503,
    body: { error: expect.stringContaining('feeding itself') },
  });
  await sessions.cancel({ id: previous! });
  await expect.poll(resend).toMatchObject({ body: { result: 'hi' } });
});

test('a delivery that finds the queue full is not used up, nor counted against the rate', async () => {
  const fleet = await startChannels(webhook({ maxPerHour: 1 }), {
    settings: 'max_queued_delegations = 0',
  });
  const headers = { ...fleet.bearer, 'idempotency-key': 'one' };
  const full = { status: 503, body: { error: 'max_queued_delegations = 0 is reached' } };
  expect(await fleet.post('say one', headers)).toMatchObject(full);
  expect(await fleet.post('say one', headers)).toMatchObject(full);
  expect(await fleet.runs()).toEqual([]);
  await fleet.stop();

  const roomy = await startChannels({}, { root: fleet.root, settings: '' });
  expect((await roomy.finished((await roomy.post('say one', headers)).body.id)).result).toBe('one');
});

test('a poll finds a run’s ending, even if that cannot be stored', async () => {
  const fleet = await startChannels(webhook());
  using database = new DatabaseSync(homeAt(join(fleet.root, 'home')).database, { timeout: 30_000 });
  database.exec(
    `CREATE TRIGGER full BEFORE UPDATE ON ritual_runs BEGIN SELECT RAISE(FAIL, 'full'); END`,
  );
  const { body } = await fleet.post('say hi');
  expect(await fleet.finished(body.id)).toMatchObject({ status: 'completed', result: 'hi' });
});
