import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { family, FULL } from '../sessions/family.ts';
import { DialIn } from '../support/dial-in.ts';
import { startTestFleet } from '../support/fleet.ts';
import { create } from './setup.ts';

const NEVER = '0 0 29 2 *';

async function withSchedule(entry: object) {
  const fleet = await family({ coder: FULL });
  await create(fleet, 'schedules', {
    name: 'job',
    schedule: NEVER,
    target: { name: 'coder' },
    prompt: 'say digest',
    ...entry,
  });
  const { rituals } = fleet.operator;
  return {
    ...fleet,
    runNow: () => rituals.runSchedule({ name: 'job' }),
    statuses: async () =>
      (await rituals.runs({ unit: 'schedules', name: 'job' })).items
        .map(({ status }) => status)
        .reverse(),
  };
}

test('a slot fires by the real clock, and its result waits in the Inbox across a restart', async () => {
  const fleet = await withSchedule({ schedule: new Date(Date.now() + 3000).toISOString() });
  const file = join(fleet.home.workspace, 'schedules', 'job.yaml');
  const written = readFileSync(file, 'utf8');
  expect(await fleet.nextQuestion()).toMatchObject({ kind: 'result', detail: 'digest' });
  expect((await fleet.operator.delegations.list({})).items).toMatchObject([
    { from: 'schedule:job' },
  ]);
  await fleet.stop();

  const { operator } = await startTestFleet({ root: fleet.root });
  await expect.poll(() => operator.inbox.list()).toMatchObject({ items: [{ detail: 'digest' }] });
  expect((await operator.rituals.runs({ unit: 'schedules' })).items).toHaveLength(1);
  expect(readFileSync(file, 'utf8')).toBe(written);
});

test.each([
  ['skip', ['completed', 'skipped']],
  ['queue', ['completed', 'completed']],
])('overlap: %s leaves %j', async (overlap, expected) => {
  const { runNow, statuses, cwd } = await withSchedule({ overlap, prompt: 'think-until go' });
  await runNow();
  await runNow();
  writeFileSync(join(cwd, 'go'), '');
  await expect.poll(statuses).toEqual(expected);
});

test('after repeated failures it stops and says so', async () => {
  const { statuses, nextQuestion, rest } = await withSchedule({
    schedule: '* * * * * *',
    target: { name: 'nobody' },
    maxFailures: 2,
    deliver: 'none',
  });
  expect(await nextQuestion()).toMatchObject({ kind: 'stopped' });
  await expect.poll(statuses).toEqual(['failed', 'failed', 'skipped']);
  expect(JSON.stringify((await rest('GET', '/schedules/job')).body)).toMatch(
    /Stopped after.*No agent matches nobody/,
  );
});

test('Pause all holds its work', async () => {
  const { runNow, operator, child, files } = await withSchedule({ prompt: 'write a 1' });
  await operator.pauseAll();
  await runNow();
  await child('coder', 'paused');
  expect(files()).toEqual([]);
});

test('a rule is shown in words with its next five runs, or refused with its cause', async () => {
  const { rest, operator } = await startTestFleet();
  const { words, next } = await operator.rituals.previewSchedule({
    schedule: '0 2 * * MON',
    timezone: 'UTC',
  });
  expect(words).toMatch(/02:00.*Monday/);
  expect(next.map((at) => new Date(at).toUTCString().replace(/,.*\d{4}/, ''))).toEqual(
    Array(5).fill('Mon 02:00:00 GMT'),
  );

  const job = { name: 'bad', schedule: NEVER, target: { name: 'w' }, prompt: 'x' };
  for (const [fault, cause] of [
    [{ schedule: '0 25 * * *' }, 'hour'],
    [{ schedule: 'nightly' }, 'five or six'],
    [{ schedule: '0 0 30 2 *' }, 'no date'],
    [{ timezone: 'Mars/Base' }, 'timezone'],
    [{ workflow: 'both' }, 'either'],
  ] as const) {
    expect(await rest('POST', '/schedules', { ...job, ...fault })).toMatchObject({
      status: 400,
      body: { message: expect.stringContaining(cause) },
    });
  }
});

test('a slot that passed while Flotilla was off runs once its dial-in agent is back', async () => {
  const worker = {
    key: 'worker-key-for-tests-0123456789',
    namespace: 'local',
    name: 'w',
    type: 'worker',
  };
  const before = await startTestFleet({ settings: stringify({ agents: [worker] }) });
  await create(before, 'schedules', {
    name: 'job',
    schedule: '0 0 1 1 *',
    target: { name: 'w' },
    prompt: 'go',
  });
  await before.stop();
  using database = new DatabaseSync(before.home.database);
  database.exec(`UPDATE ritual_states SET state = json_set(state, '$.since', 0)`);

  const { url, operator } = await startTestFleet({ root: before.root });
  const runs = async () => (await operator.rituals.runs({ unit: 'schedules' })).items;
  await expect.poll(runs).toMatchObject([{ status: 'queued' }, { status: 'missed' }]);
  using back = await DialIn.register(url, worker);
  expect(await back.next('cp/delegate')).toMatchObject({ from: 'schedule:job', prompt: 'go' });
});

test('a file that is broken at the start still owes its slot once it is mended', async () => {
  const before = await withSchedule({ schedule: '0 0 1 1 *' });
  await before.stop();
  using database = new DatabaseSync(before.home.database);
  database.exec(`UPDATE ritual_states SET state = json_set(state, '$.since', 0)`);
  const file = join(before.home.workspace, 'schedules', 'job.yaml');
  const sound = readFileSync(file, 'utf8');
  writeFileSync(file, `${sound}<<<<<<< HEAD`);

  const { operator } = await startTestFleet({ root: before.root });
  writeFileSync(file, sound);
  await expect.poll(() => operator.inbox.list()).toMatchObject({ items: [{ detail: 'digest' }] });
});

test('turning it off drops its queued runs, and turning it on does not overlap the last', async () => {
  const { runNow, statuses, cwd, rest, child } = await withSchedule({
    overlap: 'queue',
    prompt: 'think-until go',
  });
  const { written } = (await rest('GET', '/schedules/job')).body as { written: object };
  const save = (change: object) => rest('PUT', '/schedules/job', { ...written, ...change });
  await runNow();
  await runNow();
  await child('coder', 'running');
  await save({ enabled: false });
  await save({ overlap: 'skip' });
  expect(await runNow()).toMatchObject({ status: 'skipped' });
  await save({ enabled: false });
  writeFileSync(join(cwd, 'go'), '');
  await expect.poll(statuses).toEqual(['completed', 'skipped', 'skipped']);
});

test('a stopped schedule that is deleted leaves the Inbox', async () => {
  const { runNow, nextQuestion, rest, operator } = await withSchedule({
    target: { name: 'nobody' },
    maxFailures: 1,
    deliver: 'none',
  });
  await runNow();
  expect(await nextQuestion()).toMatchObject({ kind: 'stopped' });
  await rest('DELETE', '/schedules/job');
  expect((await operator.inbox.list()).items).toEqual([]);
});

test('a result that its channel cannot take goes to the Inbox', async () => {
  const { runNow, nextQuestion } = await withSchedule({ deliver: 'none', channel: 'phone' });
  await runNow();
  expect(await nextQuestion()).toMatchObject({
    title: 'The result of schedule job did not reach phone',
    detail: expect.stringMatching(/channel phone is open[^]*digest/),
  });
});

test('quitting while a late run waits for its agent is no failure', async () => {
  const before = await withSchedule({ schedule: '0 0 1 1 *', target: { name: 'away' } });
  await before.stop();
  using database = new DatabaseSync(before.home.database);
  database.exec(`UPDATE ritual_states SET state = json_set(state, '$.since', 0)`);
  const { operator, stop } = await startTestFleet({ root: before.root });
  await expect
    .poll(() => operator.rituals.runs({ unit: 'schedules' }))
    .toMatchObject({ items: [{ status: 'queued' }, { status: 'missed' }] });
  await stop();
  expect(database.prepare('SELECT status FROM ritual_runs ORDER BY rowid').all()).toEqual([
    { status: 'missed' },
    { status: 'interrupted' },
  ]);
});
