import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { joinAsWorker } from '../../src-client/index.ts';
import type { DelegationRecord, SessionView } from '../../src-main/api/views.ts';
import { startAgent } from '../a2a/agent-server.ts';
import { DialIn } from '../support/dial-in.ts';
import { refusal, serve, type Served } from './cli.ts';

const CONTROL_CODE = /(?![\n\t])[\p{Cc}\p{Bidi_Control}]/u;
const ITS_ID = /operator → \S+ \((\w+)\)/;

let fleet: Served;
beforeAll(async () => {
  const coder = { approval: 'full', labels: { skill: 'code' } };
  fleet = await serve({ coder, careful: { approval: 'ask' } });
});
afterAll(() => fleet.stop());

const inWork = (name: string) => join(fleet.cwd, name);

test('run streams the answer once, from a prompt on stdin, and history keeps it', async () => {
  const input = '\ufeffsay early\nshell echo made-$((1+1))\nthink-until go\nsay late\n';
  const run = fleet.start(['run', 'skill=code'], { input });
  await run.says(/early[^]*shell: echo/);
  expect(run.output.stdout).not.toContain('late');
  const id = await run.says(ITS_ID);
  expect(await fleet.ok('ps')).toMatch(new RegExp(`^${id} +coder +running`, 'm'));
  const follower = fleet.start(['logs', '-f', id]);
  await follower.says(/made-2/);

  writeFileSync(inWork('go'), '');
  expect(await run.ended).toMatchObject({ code: 0, stdout: 'early\nlate\n' });
  const { stdout: log } = await follower.ended;
  expect(log.match(/^(early|late)$/gm)).toEqual(['early', 'late']);
  expect(await fleet.ok('history', 'early')).toMatch(new RegExp(`^${id} +coder +completed`, 'm'));
  expect(await fleet.ok('export', id)).toContain('### Result');
});

test('a prompt past the limit of stdin is refused', async () => {
  const input = 'x'.repeat(2 * 2 ** 20 + 1);
  expect(await fleet.run(['run', 'coder'], { input })).toEqual(refusal('limit of 2097152 bytes'));
});

test('a failure is the exit code, and Ctrl-C cancels the run that it started', async () => {
  const failed = await fleet.run(['run', 'coder', 'fail 1 boom', '--json']);
  expect([failed.code, JSON.parse(failed.stdout)]).toMatchObject([1, { status: 'failed' }]);

  const run = fleet.start(['run', 'coder', 'think-until never']);
  const id = await run.says(ITS_ID);
  run.child.kill('SIGINT');
  expect(await run.ended).toMatchObject({ code: 130 });
  const { items } = await fleet.json<{ items: DelegationRecord[] }>('history', '-n', '1');
  expect(items).toMatchObject([{ id: expect.stringContaining(id), status: 'cancelled' }]);
});

test('run says how to approve; the Inbox shows the whole call; nothing drives the terminal', async () => {
  const script = 'say \u001b[2J\u009b1m\u202e\nshell echo \u001b]0;hidden\u0007\nwrite notes fine';
  const run = fleet.start(['run', 'careful', script]);
  const first = await run.says(/flotilla deny (\w+)/);
  const [shown, json] = await Promise.all([fleet.ok('inbox', first), fleet.ok('inbox', '--json')]);
  expect(shown).toContain('hidden');
  await fleet.ok('deny', first, '--note', 'No');

  const second = await run.says(
    /notes[^]*waits for approval[^]*notes\s+Allow: flotilla approve (\w+)/,
  );
  expect(await fleet.ok('inbox', second)).toContain('+fine');
  expect(existsSync(inWork('notes'))).toBe(false);
  await fleet.ok('approve', second);
  const { code, stdout, stderr } = await run.ended;
  expect([code, readFileSync(inWork('notes'), 'utf8')]).toEqual([0, 'fine']);
  expect(stdout + stderr + shown + json).not.toMatch(CONTROL_CODE);
});

test('a breakpoint, a step, a resume and a follow-up drive a kept session', async () => {
  const breakpoint = await fleet.json<{ id: string }>('breakpoints', 'add', '--path', 'one');
  const run = fleet.start(['run', 'coder', '--keep', 'write one 1\nwrite two 2']);
  const id = await run.says(/paused before: Write one\s+Go on: flotilla step (\w+)/);
  await fleet.ok('step', id);
  await run.says(/paused before: Write two/);
  expect([existsSync(inWork('one')), existsSync(inWork('two'))]).toEqual([true, false]);
  await Promise.all([fleet.ok('resume', id), fleet.ok('breakpoints', 'remove', breakpoint.id)]);
  expect(await run.ended).toMatchObject({ code: 0 });

  expect(await fleet.ok('prompt', id, 'say more')).toBe('more\n');
  expect(await fleet.ok('logs', id)).toMatch(/Write one[^]*say more/);
  expect(await fleet.json<SessionView>('cancel', id)).toMatchObject({ live: false });
});

test('pause --all holds a workflow until resume --all', async () => {
  const steps = [{ id: 'a', target: { name: 'coder' }, prompt: 'say {{inputs.task}}' }];
  const input = JSON.stringify({ name: 'relay', inputs: [{ name: 'task' }], steps });
  expect(await fleet.run(['registry', 'put', 'workflows', '-'], { input })).toMatchObject({
    code: 0,
  });
  await fleet.ok('pause', '--all');
  const run = fleet.start(['run', 'workflow:relay', '-i', 'task=a=b']);
  await run.says(/paused before/);
  await fleet.ok('resume', '--all');
  expect(await run.ended).toMatchObject({ code: 0, stdout: 'a=b\n' });
});

test("a remote agent's question is answered", async () => {
  const { url } = await startAgent();
  await fleet.ok('api', 'registry.a2a-endpoints.create', 'name=far', `url=${url}`, 'trust=trusted');
  await expect.poll(() => fleet.ok('agents')).toMatch(/^far +remote/m);
  const run = fleet.start(['run', 'far', 'ask']);
  await fleet.ok('answer', await run.says(/Which city\?[^]*flotilla answer (\w+)/), 'Oslo');
  expect(await run.ended).toMatchObject({ code: 0, stdout: 'echo: Oslo\n' });
});

test('cancel --tree ends what a dial-in worker began, and a lost worker has its own code', async () => {
  const dial = async (name: string) => {
    const key = (await fleet.ok('keys', 'create', name)).trim();
    return DialIn.register(fleet.url, { key, namespace: 'local', name, type: 'worker' });
  };
  using upper = await dial('upper');
  using lower = await dial('lower');
  const run = fleet.start(['run', 'upper', 'hello']);
  const { delegation_id, admission, deadline } = await upper.next('cp/delegate');
  await upper.delegate('lower', {
    parent_delegation_id: delegation_id,
    parent_admission: admission,
    deadline,
  });
  const [, child = ''] = /^(\w+) +└ lower/m.exec(await fleet.ok('ps')) ?? [];
  await fleet.ok('cancel', child, '--tree');
  expect(await run.ended).toMatchObject({ code: 130 });
  await lower.next('cp/cancel');

  const lost = fleet.start(['run', 'lower', 'hello']);
  await lost.says(ITS_ID);
  await fleet.ok('keys', 'revoke', 'lower');
  expect(await lost.ended).toMatchObject({ code: 3 });
});

test('a worker starts paused and is stepped, and its progress stays out of its result', async () => {
  const key = (await fleet.ok('keys', 'create', 'teller')).trim();
  const worker = await joinAsWorker(
    async (task) => {
      await task.checkpoint('Begin');
      task.progress('almost done');
      return 'done';
    },
    {
      url: `${fleet.url.replace('http', 'ws')}/cp`,
      key,
      name: 'teller',
      extensions: ['checkpoint', 'progress'],
    },
  );
  onTestFinished(() => worker.close());
  const run = fleet.start(['run', 'teller', 'go', '--paused']);
  await fleet.ok('step', await run.says(/paused before: Begin\s+Go on: flotilla step (\w+)/));
  expect(await run.ended).toEqual({
    code: 0,
    stdout: 'done\n',
    stderr: expect.stringContaining('[teller] almost done'),
  });
});

test('a run that falls behind the event stream catches up, and misses and repeats nothing', async () => {
  // Well over the bound and the sockets' buffers together.
  const lines = Array.from({ length: 1200 }, (_, index) => `${index}:`.padEnd(15_000, 'x'));
  const key = (await fleet.ok('keys', 'create', 'talker')).trim();
  const who = { key, namespace: 'local', name: 'talker', type: 'worker' };
  using talker = await DialIn.register(fleet.url, who, { extensions: ['flotilla/progress'] });
  const run = fleet.start(['run', 'talker', 'go']);
  const task = await talker.next('cp/delegate');
  await run.says(ITS_ID);
  run.child.kill('SIGSTOP');
  for (const text of lines) await talker.call('flotilla/progress', { ...task, text });
  await talker.call('cp/delegate_result', { ...task, status: 'completed', result: 'done' });
  run.child.kill('SIGCONT');
  const { code, stdout, stderr } = await run.ended;
  expect([code, stdout]).toEqual([0, 'done\n']);
  expect(stderr.match(/(?<=^\[talker] )\d+/gm)).toEqual(Object.keys(lines));
});

test('when its reader leaves, logs -f ends quietly and run sees its work through', async () => {
  const logs = fleet.start(['logs', '-f', '--json']);
  await logs.says(/"ready"/);
  logs.child.stdout.destroy();
  const run = fleet.start(['run', 'coder', 'say unread\nwrite done yes']);
  run.child.stdout.destroy();
  expect(await logs.ended).toMatchObject({ code: 0, stderr: '' });
  expect(await run.ended).toMatchObject({ code: 0, stderr: expect.stringMatching(/completed\n$/) });
});

test('an id that starts several, or none, and a misspelt agent are refused', async () => {
  const ids = await Promise.all([1, 2].map(() => fleet.ok('run', '-d', 'coder', 'say hi')));
  expect(
    await Promise.all([
      fleet.run(['cancel', ids[0]!.slice(0, 1)]),
      fleet.run(['cancel', '']),
      fleet.run(['cancel']),
      fleet.run(['run', 'codr', 'hi']),
    ]),
  ).toEqual(['starts several ids', 'There is no', '--all', 'Did you mean coder?'].map(refusal));
});
