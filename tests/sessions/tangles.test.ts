import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { systemClock } from '../../src-main/base/clock.ts';
import { Stillness } from '../../src-main/sessions/stillness.ts';
import { scriptedAgentCommand } from '../support/agents/index.ts';
import { DialIn, inSeconds } from '../support/dial-in.ts';
import { family, FULL, onChild, spawn } from './family.ts';

const ASYNC = { async: true };

test('a child that its parent paused does not keep the parent out of their thread', async () => {
  const { run, reaches, files } = await family({ boss: FULL, coder: FULL });
  const id = await run([
    spawn('coder', 'write child 1\nthink-until parent\nwrite later 3', ASYNC),
    'think-until child',
    onChild('pause_delegation'),
    'write parent 2',
  ]);
  await reaches(id, 'completed');
  expect(files()).toEqual(['child', 'later', 'parent']);
});

test("a child that stops talking does not lift its parent's pause of the tree", async () => {
  const { run, child, sessionsOf, files, cwd } = await family({
    boss: FULL,
    lead: FULL,
    coder: FULL,
  });
  const coding = 'write begun 1\nthink-until paused\nwrite late 2';
  await run([
    spawn('lead', `${spawn('coder', coding, ASYNC)}\nthink-until paused`, ASYNC),
    'think-until begun',
    onChild('pause_delegation'),
    'think-until never',
  ]);
  await child('lead', 'pausing');
  writeFileSync(join(cwd, 'paused'), '');
  await expect.poll(() => sessionsOf('lead')).toMatchObject([{ waitsFor: 'children' }]);
  await child('coder', 'paused');
  expect(files()).toEqual(['begun', 'paused']);
});

test('a breakpoint in a paused tree does not hide a child that still acts', async () => {
  const { run, sessions, operator, files, cwd } = await family({ boss: FULL, coder: FULL });
  await operator.breakpoints.create({ kind: 'read' });
  const id = await run([
    spawn('coder', 'shell touch begun; sleep 60', ASYNC),
    'think-until go',
    'read go',
  ]);
  await expect.poll(files).toEqual(['begun']);
  await sessions.pause({ id });
  writeFileSync(join(cwd, 'go'), '');
  await expect.poll(async () => (await sessions.get({ id })).held).toHaveLength(1);
  expect(await sessions.get({ id })).toMatchObject({ state: 'pausing', stillRunning: ['coder'] });
});

test('a time budget runs on while one child is held and another works', async () => {
  const { run, answerOf } = await family({ boss: FULL, lead: FULL, asker: {}, coder: FULL });
  const leading = [spawn('asker', 'shell true', ASYNC), spawn('coder', 'think-until never')];
  const id = await run([spawn('lead', leading.join('\n'), { deadline_secs: 4 })]);
  expect(await answerOf(id)).toContain('"status":"timeout"');
});

test('follow-ups count towards the fan-out', async () => {
  const { run, nextQuestion, sessionsOf } = await family({
    boss: { ...FULL, limits: { fanOut: 2 } },
    coder: FULL,
  });
  const again = onChild('send_follow_up', { prompt: 'say more' });
  await run([spawn('coder', 'say one', { mode: 'session' }), again, again, again]);
  expect((await nextQuestion()).title).toContain('2 delegations in one turn');
  expect(await sessionsOf('coder')).toMatchObject([{ turns: 2 }]);
});

test('agents that are each the fallback of the other wait, and start no more sessions', async () => {
  const limited = { ...FULL, env: { SCRIPT: 'fail 429 Slow down' } };
  const { run, child, sessions } = await family({
    boss: { ...limited, fallback: 'spare' },
    spare: { ...limited, fallback: 'boss' },
  });
  await run(['Sum up']);
  expect(await child('spare', 'recovering')).toMatchObject({ waitsFor: 'rate-limit' });
  expect((await sessions.list()).items).toHaveLength(2);
});

test('what was allowed for the tree does not lift a child above its read-only parent', async () => {
  const { run, nextQuestion, operator, files, child } = await family({
    boss: {},
    reviewer: { approval: 'read-only' },
    coder: FULL,
  });
  await run(['write a 1', spawn('reviewer', spawn('coder', 'write b 2\nwrite c 3'))]);
  const allowForTree = async () =>
    operator.inbox.decide({ id: (await nextQuestion()).id, decision: 'allow', remember: 'tree' });
  await allowForTree();
  await child('coder', 'waiting');
  expect(files()).toEqual(['a']);
  await allowForTree();
  await child('coder', 'completed');
  expect(files()).toEqual(['a', 'b', 'c']);
});

test('an outcome is told again to a parent that crashed before it could hear it', async () => {
  const { run, answerOf } = await family({
    boss: { ...FULL, env: { CRASH_ON: 'The work that you gave' }, recovery: { backoffSecs: [0] } },
    coder: FULL,
  });
  const id = await run([spawn('coder', 'say built', ASYNC)]);
  expect(await answerOf(id)).toContain('"result":"built"');
});

test('a child works on through a crash of its parent, which then gets the outcome', async () => {
  const { run, answerOf, reaches, cwd } = await family({
    boss: { ...FULL, recovery: { backoffSecs: [1] } },
    coder: FULL,
  });
  const id = await run([spawn('coder', 'think-until go\nsay built', ASYNC), 'crash']);
  await reaches(id, 'recovering');
  writeFileSync(join(cwd, 'go'), '');
  expect(await answerOf(id)).toContain('"result":"built"');
});

/** Calls `/mcp` as the session that ran the step `lend door`. */
async function borrow(cwd: string) {
  await expect.poll(() => existsSync(join(cwd, 'door'))).toBe(true);
  const { url, headers } = JSON.parse(readFileSync(join(cwd, 'door'), 'utf8')) as {
    url: string;
    headers: [{ value: string }];
  };
  return async (name: string, input: object = {}) => {
    const params = { name, arguments: input };
    const response = await fetch(url, {
      method: 'POST',
      headers: {
        authorization: headers[0].value,
        accept: 'application/json, text/event-stream',
        'content-type': 'application/json',
      },
      body: JSON.stringify({
        jsonrpc: '2.0',
        id: crypto.randomUUID(),
        method: 'tools/call',
        params,
      }),
    });
    return response.text();
  };
}

test('a parent holds no slot until the last of its waits has ended', async () => {
  const { run, cwd, sessions, answerOf } = await family({
    boss: { ...FULL, maxSessions: 1 },
    coder: FULL,
  });
  const id = await run(['lend door', 'think-until never']);
  const call = await borrow(cwd);
  const give = (prompt: string) => call('spawn_agent', { target: { name: 'coder' }, prompt });
  const first = give('think-until one');
  await expect.poll(() => sessions.get({ id })).toMatchObject({ waitsFor: 'children' });
  const second = give('write begun 1\nthink-until two');
  await expect.poll(() => existsSync(join(cwd, 'begun'))).toBe(true);
  writeFileSync(join(cwd, 'one'), '');
  await first;
  expect(await answerOf(await run(['say room']))).toBe('room');
  writeFileSync(join(cwd, 'two'), '');
  expect(await second).toContain('completed');
});

test('a call that was allowed before a crash opens no paused gate after it', async () => {
  const { run, cwd, sessions, reaches } = await family({
    boss: {
      ...FULL,
      preset: 'claude',
      command: scriptedAgentCommand,
      recovery: { backoffSecs: [60] },
    },
  });
  const _meta = { claudeCode: { toolName: 'mcp__flotilla__list_agents' } };
  const asking = `ask ${JSON.stringify({ toolCall: { toolCallId: '1', _meta } })}`;
  const id = await run(['lend door', asking, 'crash']);
  await reaches(id, 'recovering');
  await sessions.pause({ id });
  const answer = (await borrow(cwd))('list_agents');
  await expect
    .poll(() => sessions.get({ id }))
    .toMatchObject({ held: [{ call: { tool: 'list_agents' } }] });
  await sessions.cancel({ id });
  expect(await answer).toContain('The turn is over');
});

test('under a dial-in root, a session that joins a spent tree is asked about, not left to hang', async () => {
  const { url, operator, nextQuestion, child } = await family({
    coder: { ...FULL, limits: { calls: 1 } },
  });
  const dialIn = async (name: string, type: 'primary' | 'worker') => {
    const identity = { namespace: 'local', name, type };
    return DialIn.register(url, { ...identity, ...(await operator.keys.create(identity)) });
  };
  using primary = await dialIn('p', 'primary');
  using worker = await dialIn('w', 'worker');
  await primary.delegate('w', { deadline: inSeconds(120) });
  const work = (await worker.next('cp/delegate')) as { delegation_id: string; admission: number };
  const parent = { parent_delegation_id: work.delegation_id, parent_admission: work.admission };
  await worker.delegate('coder', {
    ...parent,
    delegation_id: 'one',
    prompt: 'write a 1\nwrite b 2',
  });
  await operator.inbox.decide({ id: (await nextQuestion()).id, decision: 'deny' });

  await worker.delegate('coder', { ...parent, delegation_id: 'two', prompt: 'write c 3' });
  await child('coder', 'waiting');
  await operator.inbox.decide({ id: (await nextQuestion()).id, decision: 'allow' });
  await child('coder', 'completed');
});

test('a session is not still while its processes cannot be listed', async () => {
  const stillness = new Stillness(
    systemClock,
    () => Promise.reject(new Error('no ps')),
    () => undefined,
  );
  stillness.callStarted('1');
  stillness.callStopped('1');
  stillness.watch(true);
  await expect.poll(() => stillness.background).toHaveLength(1);
  expect(stillness.still).toBe(false);
});
