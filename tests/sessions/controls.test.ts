import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { startTestFleet } from '../support/fleet.ts';
import { isAlive } from '../support/processes.ts';

const THREE_WRITES = 'write a 1\nwrite b 2\nwrite c 3';

async function started(prompt: string, request = {}, entry: object = { approval: 'full' }) {
  const fleet = await startTestFleet({ agents: { coder: entry } });
  const { sessions } = fleet.operator;
  const { id } = await sessions.start({ agent: 'coder', prompt, ...request });
  return { ...fleet, sessions, id, files: () => readdirSync(fleet.cwd).sort() };
}

describe('pause, step and resume', () => {
  test('each step lets exactly one call through', async () => {
    const { sessions, id, reaches, files } = await started(THREE_WRITES, { paused: true });
    const { held } = await reaches(id, 'paused');
    expect(held[0]?.call.diffs).toMatchObject([{ after: '1' }]);
    expect(files()).toEqual([]);

    expect(await sessions.step({ id })).toMatchObject({ state: 'stepping' });
    expect(await reaches(id, 'paused')).toMatchObject({ calls: 1 });
    expect(files()).toEqual(['a']);

    await sessions.resume({ id });
    expect(await reaches(id, 'completed')).toMatchObject({ calls: 3, live: false });
    expect(files()).toEqual(['a', 'b', 'c']);
  });

  test("a delegation's controls are those of its session", async () => {
    const { operator, id, reaches, files } = await started(THREE_WRITES, { paused: true });
    const work = { id: (await reaches(id, 'paused')).delegation! };
    await operator.delegations.step(work);
    expect(await reaches(id, 'paused')).toMatchObject({ calls: 1 });
    await operator.delegations.resume(work);
    await reaches(id, 'completed');
    expect(files()).toEqual(['a', 'b', 'c']);
    await expect(operator.delegations.pause(work)).rejects.toThrow('The delegation is completed.');
  });

  test('it is pausing while a call runs', async () => {
    const waits = 'shell touch begun; until [ -e go ]; do sleep 0.02; done\nwrite late x';
    const { sessions, id, reaches, files, cwd } = await started(waits);
    await expect.poll(files).toEqual(['begun']);
    expect(await sessions.pause({ id })).toMatchObject({ state: 'pausing' });
    writeFileSync(join(cwd, 'go'), '');
    await reaches(id, 'paused');
    expect(files()).toEqual(['begun', 'go']);
  });

  test('it is pausing while something that a call left behind runs', async () => {
    const leaves = 'shell (until [ -e go ]; do sleep 0.02; done) >/dev/null 2>&1 &\nwrite late x';
    const { sessions, id, reaches, cwd } = await started(leaves, { paused: true });
    await reaches(id, 'paused');
    await sessions.step({ id });
    expect((await reaches(id, 'pausing')).background.join()).toContain('until');
    writeFileSync(join(cwd, 'go'), '');
    expect(await reaches(id, 'paused')).toMatchObject({ background: [] });
  });

  test('a pause lasts across turns, which run in order', async () => {
    const { sessions, id, reaches, files, operator } = await started('write a 1', {
      mode: 'session',
      paused: true,
    });
    await reaches(id, 'paused');
    await sessions.prompt({ id, prompt: 'write b 2' });
    expect((await sessions.prompt({ id, prompt: 'say bye' })).queue).toHaveLength(2);

    await sessions.step({ id });
    expect(await reaches(id, 'paused')).toMatchObject({ turns: 2, queue: [{ prompt: 'say bye' }] });
    expect(files()).toEqual(['a']);

    await sessions.resume({ id });
    await expect.poll(() => sessions.get({ id })).toMatchObject({ state: 'idle', turns: 3 });
    const { items } = await operator.delegations.list({ session: id });
    expect(items.map(({ to, status }) => `${to} ${status}`)).toEqual(
      Array(3).fill('local/coder completed'),
    );
    expect(items[0]?.result).toBe('bye');
  });

  test('Pause all holds sessions that start later, too', async () => {
    const { sessions, id, reaches, operator, files } = await started('say hi', { mode: 'session' });
    await reaches(id, 'idle');
    await operator.pauseAll();
    const later = await sessions.start({ agent: 'coder', prompt: THREE_WRITES });
    await reaches(later.id, 'paused');
    expect(await operator.status.get()).toMatchObject({ activity: 'paused', pausedAll: true });
    expect(files()).toEqual([]);
    await operator.resumeAll();
    await reaches(later.id, 'completed');
  });
});

describe('approval', () => {
  test('neither a step nor a resume answers it', async () => {
    const { sessions, id, reaches, files, operator } = await started(
      'write a 1',
      { paused: true },
      {},
    );
    await reaches(id, 'paused');
    expect(await sessions.step({ id })).toMatchObject({ state: 'waiting', calls: 0 });
    expect(await sessions.resume({ id })).toMatchObject({ state: 'waiting', calls: 0 });
    expect(await operator.status.get()).toMatchObject({ activity: 'needs-you' });

    const { items } = await operator.inbox.list();
    expect(items).toMatchObject([{ session: id, call: { kind: 'edit', diffs: [{ after: '1' }] } }]);
    await operator.inbox.decide({ id: items[0]?.id ?? '', decision: 'allow' });
    await reaches(id, 'completed');
    expect(files()).toEqual(['a']);
  });

  test('an allowed call still waits for the pause, unless one answer does both', async () => {
    const { sessions, id, reaches, files, operator } = await started(
      THREE_WRITES,
      { paused: true },
      {},
    );
    const hold = async () => (await reaches(id, 'paused')).held[0]?.id ?? '';
    await operator.inbox.decide({ id: await hold(), decision: 'allow' });
    expect(await sessions.get({ id })).toMatchObject({ state: 'paused', calls: 0 });
    await sessions.step({ id });
    await operator.inbox.decide({ id: await hold(), decision: 'allow', step: true });
    await hold();
    expect(files()).toEqual(['a', 'b']);
  });

  test('a denied call does not run, and the agent gets the note', async () => {
    const { id, reaches, files, operator } = await started('write a 1', {}, {});
    const { held, delegation = '' } = await reaches(id, 'waiting');
    await operator.inbox.decide({ id: held[0]?.id ?? '', decision: 'deny', note: 'use b instead' });
    await reaches(id, 'completed');
    expect(files()).toEqual([]);
    expect((await operator.delegations.get({ id: delegation })).result).toContain('use b instead');
  });

  test("Flotilla's own files are refused, even with full rights", async () => {
    const { id, reaches, home } = await started('write ../home/workspace/agents/x.yaml hi');
    expect(await reaches(id, 'completed')).toMatchObject({ calls: 0 });
    expect(existsSync(join(home.workspace, 'agents', 'x.yaml'))).toBe(false);
  });
});

describe('cancel', () => {
  test('it refuses the held call, drops the queue, and is final', async () => {
    const { sessions, id, reaches, files, operator } = await started(THREE_WRITES, {
      mode: 'session',
      paused: true,
    });
    await reaches(id, 'paused');
    await sessions.prompt({ id, prompt: 'write later x' });
    expect(await sessions.cancel({ id })).toMatchObject({
      state: 'cancelled',
      held: [],
      queue: [],
    });

    const { items } = await operator.delegations.list({ session: id });
    expect(items.map(({ status }) => status)).toEqual(['cancelled', 'cancelled']);
    for (const control of [sessions.pause, sessions.step, sessions.resume]) {
      await expect(control({ id })).rejects.toThrow('The session is cancelled');
    }
    expect(files()).toEqual([]);
  });

  test('it reads cancelled only once a deaf agent and its escaped child are gone', async () => {
    const escapes = `shell setsid env -i sh -c 'trap "" TERM; echo $$ > pid; sleep 600' >/dev/null 2>&1 &`;
    const { sessions, id, cwd, files } = await started(`${escapes}\nhang`);
    await expect
      .poll(() => files().length > 0 && readFileSync(join(cwd, 'pid'), 'utf8'))
      .toMatch(/\d\n/);
    const pid = Number(readFileSync(join(cwd, 'pid'), 'utf8'));
    expect(isAlive(pid)).toBe(true);

    const cancelled = sessions.cancel({ id });
    await expect
      .poll(() => sessions.get({ id }), { interval: 1 })
      .toMatchObject({ ending: 'cancelled', live: true });
    expect(await cancelled).toMatchObject({ state: 'cancelled' });
    expect(isAlive(pid)).toBe(false);
  });

  test('a session that waits for room can be cancelled, and the next takes the room', async () => {
    const { sessions, id, reaches } = await started(
      'write a 1',
      { paused: true },
      { approval: 'full', maxSessions: 1 },
    );
    const second = await sessions.start({ agent: 'coder', prompt: 'say second' });
    const third = await sessions.start({ agent: 'coder', prompt: 'say third' });
    expect(third).toMatchObject({ state: 'starting', turns: 0, queue: [{ prompt: 'say third' }] });
    await sessions.cancel({ id: second.id });
    await sessions.cancel({ id });
    await reaches(third.id, 'completed');
    expect(await sessions.get({ id: second.id })).toMatchObject({ state: 'cancelled', turns: 0 });
  });
});

test('breakpoints that are added at once stop at their limit', async () => {
  const { rest } = await startTestFleet();
  const adding = Array.from({ length: 201 }, () => rest('POST', '/breakpoints', { kind: 'edit' }));
  const refused = (await Promise.all(adding)).filter(({ status }) => status >= 400);
  expect(JSON.stringify(refused)).toContain('There are 200 breakpoints already.');
  expect((await rest('GET', '/breakpoints')).body.items).toHaveLength(200);
});
