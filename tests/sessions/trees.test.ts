import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { commit, git } from '../threads/repository.ts';
import { family, FULL, onChild, spawn, tool } from './family.ts';

describe('outcomes', () => {
  test('a turn that ends with a child uncollected is told its outcome first', async () => {
    const { run, answerOf } = await family({ boss: FULL, coder: FULL });
    const answer = await answerOf(await run([spawn('coder', 'say built', { async: true })]));
    expect(answer).toMatch(/has ended: .*"status":"completed","result":"built".*"folder"/);
  });

  test('a parent that waits holds no slot, so an agent with one can start itself', async () => {
    const { run, answerOf } = await family({ boss: { ...FULL, maxSessions: 1 } });
    expect(await answerOf(await run([spawn('boss', 'say inner')]))).toContain('"result":"inner"');
  });

  test('a child in mode session takes follow-ups, sends messages, and ends with its parent', async () => {
    const { run, answerOf, sessionsOf } = await family({ boss: FULL, coder: FULL });
    const id = await run([
      spawn('coder', 'say one', { mode: 'session' }),
      onChild('send_follow_up', { prompt: tool('message_parent', { message: 'half way' }) }),
    ]);
    expect(await answerOf(id)).toContain('half way');
    expect(await sessionsOf('coder')).toMatchObject([{ state: 'completed', turns: 2, parent: id }]);
  });

  test("a child's message is refused if it is too long, or if too many are unread", async () => {
    const { run, child, operator } = await family({ boss: FULL, coder: FULL });
    const tell = (message: string) => tool('message_parent', { message });
    const steps = [tell('x'.repeat(65_537)), ...Array<string>(101).fill(tell('news'))];
    await run([spawn('coder', steps.join('\n'), { async: true }), 'think-until never']);
    const { delegation: id = '' } = await child('coder', 'completed');
    const answers = (await operator.delegations.get({ id })).result!.split('\n');
    expect(answers.filter((answer) => answer.includes('"error"'))).toEqual([
      expect.stringContaining('65536 bytes at most'),
      expect.stringContaining('100 unread messages'),
    ]);
  });

  test('a time budget ends the child with a timeout', async () => {
    const { run, answerOf } = await family({ boss: FULL, coder: FULL });
    const id = await run([spawn('coder', 'think-until never', { deadline_secs: 1 })]);
    expect(await answerOf(id)).toContain('"status":"timeout"');
  });
});

describe('the debugger', () => {
  test('a step into a delegation holds the child, and resume lets the tree go on', async () => {
    const { run, reaches, child, sessions, files } = await family({ boss: FULL, coder: FULL });
    const id = await run([spawn('coder', 'write a 1')], { paused: true });
    expect((await reaches(id, 'paused')).held).toMatchObject([{ call: { kind: 'delegate' } }]);
    await sessions.step({ id });
    await child('coder', 'paused');
    expect(await reaches(id, 'paused')).toMatchObject({ waitsFor: 'children', calls: 1 });
    expect(files()).toEqual([]);
    await sessions.resume({ id });
    await reaches(id, 'completed');
    expect(files()).toEqual(['a']);
  });

  test('a step over a delegation lets the child finish, and holds the parent after it', async () => {
    const { run, reaches, child, sessions, files } = await family({ boss: FULL, coder: FULL });
    const id = await run([spawn('coder', 'write a 1'), 'write b 2'], { paused: true });
    await reaches(id, 'paused');
    await sessions.step({ id, over: true });
    await child('coder', 'completed');
    await expect
      .poll(() => sessions.get({ id }))
      .toMatchObject({ held: [{ call: { kind: 'edit' } }] });
    expect(files()).toEqual(['a']);
  });

  test('a tree is pausing while a child acts, and cancel takes all of it', async () => {
    const { run, reaches, sessions, files, cwd } = await family({
      boss: FULL,
      lead: FULL,
      coder: FULL,
    });
    const work = 'shell touch begun; until [ -e go ]; do sleep 0.02; done\nwrite late x';
    const id = await run([spawn('lead', spawn('coder', work))]);
    await expect.poll(files).toEqual(['begun']);
    expect(await sessions.pause({ id })).toMatchObject({
      state: 'pausing',
      stillRunning: ['coder'],
    });
    writeFileSync(join(cwd, 'go'), '');
    await reaches(id, 'paused');

    await sessions.cancel({ id });
    expect((await sessions.list()).items.map(({ state }) => state)).toEqual(
      Array(3).fill('cancelled'),
    );
    expect(files()).toEqual(['begun', 'go']);
  });

  test("a parent cannot lift the person's pause", async () => {
    const { run, child, sessions, files, cwd } = await family({ boss: FULL, coder: FULL });
    const id = await run([
      spawn('coder', 'think-until go\nwrite a 1', { async: true }),
      'think-until go',
      onChild('pause_delegation'),
      onChild('step_delegation'),
      onChild('resume_delegation'),
    ]);
    const coder = await child('coder', 'running');
    await sessions.pause({ id: coder.id });
    writeFileSync(join(cwd, 'go'), '');
    await expect.poll(() => sessions.get({ id })).toMatchObject({ calls: 4, waitsFor: 'children' });
    expect(await child('coder', 'paused')).toMatchObject({ calls: 0 });
    expect(files()).toEqual(['go']);
  });

  test('a breakpoint pauses before the call that matches', async () => {
    const { run, reaches, operator, files } = await family({ boss: FULL });
    const { id: breakpoint } = await operator.breakpoints.create({ kind: 'edit', path: '*.ts' });
    const id = await run(['write a.md 1', 'write src/b.ts 2']);
    expect((await reaches(id, 'paused')).held).toMatchObject([{ breakpoint }]);
    expect(files()).toEqual(['a.md']);
  });
});

describe('threads', () => {
  test('a builder gets a worktree, and a read-only child the thread of its parent', async () => {
    const agents = { boss: {}, coder: {}, reviewer: { approval: 'read-only' } };
    const { run, reaches, child, cwd, files, operator } = await family(agents);
    git(cwd, 'init', '-q');
    commit(cwd, { 'app.ts': 'old' });
    const id = await run([spawn('coder', 'write app.ts new'), spawn('reviewer', 'read app.ts')]);
    const boss = await reaches(id, 'completed');

    const { thread = '', cwd: worktree, branch } = await child('coder', 'completed');
    expect(branch).toMatch(/^flotilla\/coder/);
    expect(await child('reviewer', 'completed')).toMatchObject({ thread: boss.thread, calls: 1 });
    expect([cwd, worktree].map((folder) => readFileSync(join(folder, 'app.ts'), 'utf8'))).toEqual([
      'old',
      'new',
    ]);
    await operator.threads.merge({ id: thread });
    expect([files(), readFileSync(join(cwd, 'app.ts'), 'utf8')]).toEqual([['app.ts'], 'new']);
  });

  test('one writes at a time, and a parent never keeps its child out', async () => {
    const { run, reaches, sessions, files, cwd } = await family({ boss: FULL, coder: FULL });
    const id = await run([
      'write first 1',
      spawn('coder', 'write child 2\nthink-until go', { async: true, thread: 'parent' }),
      'think-until child',
      'write last 3',
    ]);
    await expect.poll(() => sessions.get({ id })).toMatchObject({ waitsFor: 'thread' });
    expect(files()).toEqual(['child', 'first']);
    writeFileSync(join(cwd, 'go'), '');
    await reaches(id, 'completed');
    expect(files()).toContain('last');
  });
});
