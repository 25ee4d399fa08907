import { describe, expect, test } from 'vitest';
import { DEFAULT_LIMITS } from '../../src-main/gate/budget.ts';
import { family, FULL, spawn } from './family.ts';

describe('limits', () => {
  test('the defaults stop an agent that spawns without end', async () => {
    const { run, reaches, nextQuestion, operator, sessionsOf } = await family({
      boss: FULL,
      clone: FULL,
    });
    const id = await run(
      Array<string>(200).fill(spawn('clone', 'think-until never', { async: true })),
    );
    const question = await nextQuestion();
    expect(question).toMatchObject({
      kind: 'limit',
      session: id,
      title: expect.stringContaining('sessions at once'),
    });
    await reaches(id, 'waiting');
    expect((await operator.status.get()).liveWork).toBe(DEFAULT_LIMITS.sessions);

    await operator.inbox.decide({ id: question.id, decision: 'deny' });
    expect(await operator.status.get()).toMatchObject({ liveWork: 0, activity: 'idle' });
    expect(new Set((await sessionsOf('clone')).map(({ state }) => state))).toEqual(
      new Set(['cancelled']),
    );
  });

  test("a child draws on the root's calls, and only the person allows more", async () => {
    const { run, child, reaches, nextQuestion, operator, files, sessions } = await family({
      boss: { ...FULL, limits: { calls: 3 } },
      coder: FULL,
    });
    const id = await run([spawn('coder', 'write a 1\nwrite b 2\nwrite c 3')]);
    const question = await nextQuestion();
    const coder = await child('coder', 'waiting');
    expect(await sessions.resume({ id: coder.id })).toMatchObject({ waitsFor: 'limit', calls: 2 });
    expect(files()).toEqual(['a', 'b']);
    await operator.inbox.decide({ id: question.id, decision: 'allow' });
    await reaches(id, 'completed');
    expect(files()).toEqual(['a', 'b', 'c']);
  });

  test('no call starts once the reported cost reaches the limit', async () => {
    const { run, reaches, files } = await family({ boss: { ...FULL, limits: { costUsd: 1 } } });
    const usage = {
      sessionUpdate: 'usage_update',
      used: 1,
      size: 9,
      cost: { amount: 1.5, currency: 'USD' },
    };
    const id = await run([`send ${JSON.stringify(usage)}`, 'write a 1']);
    expect(await reaches(id, 'waiting')).toMatchObject({
      waitsFor: 'limit',
      usage: { costUsd: 1.5 },
    });
    expect(files()).toEqual([]);
  });

  test('depth is limited by the namespace', async () => {
    const { run, answerOf } = await family({ boss: FULL }, '[namespaces.local]\nmax_depth = 1');
    expect(await answerOf(await run([spawn('boss', spawn('boss', 'say deep'))]))).toContain(
      'max_depth = 1',
    );
  });
});

describe('rights', () => {
  test("a child has at most its parent's, until one approval raises them", async () => {
    const { run, reaches, child, nextQuestion, operator, files } = await family({
      boss: { approval: 'read-only' },
      coder: FULL,
    });
    const id = await run(['write own 0', spawn('coder', 'write a 1\nshell touch b')]);
    const question = await nextQuestion();
    expect(question).toMatchObject({ kind: 'call', raises: 'full' });
    expect(await child('coder', 'waiting')).toMatchObject({ approval: 'read-only' });
    expect(files()).toEqual([]);
    await operator.inbox.decide({ id: question.id, decision: 'allow', remember: 'raise' });
    await reaches(id, 'completed');
    expect(files()).toEqual(['a', 'b']);
  });

  test.each([
    ['tree', 'waiting'],
    ['always', 'completed'],
  ] as const)(
    'after "allow for %s", the same call in a later run ends up %s',
    async (remember, later) => {
      const { run, reaches, nextQuestion, operator } = await family({ boss: {} });
      const id = await run(['shell touch a', 'shell touch a', 'shell touch b']);
      await operator.inbox.decide({ id: (await nextQuestion()).id, decision: 'allow', remember });
      await expect.poll(nextQuestion).toMatchObject({ session: id, title: 'touch b' });
      expect(await reaches(await run(['shell touch a']), later)).toMatchObject({ state: later });
    },
  );

  test('a request that nobody answers is denied', async () => {
    const { run, answerOf, files } = await family({ boss: { approvalTimeoutSecs: 1 } });
    expect(await answerOf(await run(['write a 1']))).toContain('Nobody answered in time');
    expect(files()).toEqual([]);
  });
});
