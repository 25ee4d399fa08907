import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scriptedAgentCommand } from '../support/agents/index.ts';
import { pidIn } from '../support/agents/pid-file.ts';
import { isAlive } from '../support/processes.ts';
import { drive, SECRET } from './harness.ts';

const send = (update: object) => `send ${JSON.stringify(update)}`;
const ask = (toolCallId: string, more = {}) =>
  `ask ${JSON.stringify({ toolCall: { toolCallId, title: toolCallId }, ...more })}`;

describe('calls', () => {
  test('a held call shows its whole diff, and acts only once allowed', async () => {
    const agent = drive({}, { hold: true });
    const path = join(agent.cwd, 'a.txt');
    writeFileSync(path, 'old');
    const turn = agent.driver.prompt('write a.txt new');
    const { call, answer } = await agent.nextHeld();
    expect(call).toMatchObject({
      kind: 'edit',
      paths: [path],
      diffs: [{ path, before: 'old', after: 'new' }],
    });
    expect(readFileSync(path, 'utf8')).toBe('old');
    answer({ decision: 'allow' });
    expect(await turn).toBe('completed');
    expect(readFileSync(path, 'utf8')).toBe('new');
    expect(agent.statuses()).toEqual(['pending', 'running', 'completed']);
  });

  test('a denied call stays denied, and the turn goes on', async () => {
    const agent = drive({}, { hold: true });
    const turn = agent.driver.prompt('shell touch ran\nsay after');
    const { call, answer } = await agent.nextHeld();
    expect(call).toMatchObject({ kind: 'shell', command: 'touch ran' });
    answer({ decision: 'deny', note: 'Not now' });
    await turn;
    expect(agent.calls().at(-1)).toMatchObject({ status: 'denied', output: 'Not now' });
    expect(agent.said()).toBe('after');
    expect(existsSync(join(agent.cwd, 'ran'))).toBe(false);
  });

  test('a call is refused rather than allowed for good', async () => {
    const agent = drive();
    const options = [{ optionId: 'always', name: 'Always', kind: 'allow_always' }];
    await agent.driver.prompt(ask('a', { options }));
    expect(agent.said()).toBe('[cancelled]');
    expect(agent.statuses()).toEqual(['pending', 'denied']);
  });

  test('a call that was only asked about ends at the next request, or with the turn', async () => {
    const agent = drive();
    await agent.driver.prompt(`${ask('a')}\n${ask('b')}`);
    expect(agent.calls().map(({ call, status }) => `${call.id} ${status}`)).toEqual(
      ['a', 'b'].flatMap((id) => [`${id} pending`, `${id} running`, `${id} completed`]),
    );
  });

  test('a call announced as in progress is pending while it waits at the gate', async () => {
    const agent = drive({}, { hold: true });
    const early = {
      sessionUpdate: 'tool_call',
      toolCallId: 'a',
      title: 'a',
      status: 'in_progress',
    };
    void agent.driver.prompt(`${send(early)}\n${ask('a')}`);
    await agent.nextHeld();
    expect(agent.statuses()).toEqual(['running', 'pending']);
  });

  test('thoughts, plans and cost are passed on', async () => {
    const agent = drive();
    const updates = [
      { sessionUpdate: 'agent_thought_chunk', content: { type: 'text', text: 'hm' } },
      { sessionUpdate: 'plan', entries: [{ content: 'A', status: 'pending', priority: 'low' }] },
      { sessionUpdate: 'usage_update', used: 1, size: 2, cost: { amount: 0.5, currency: 'USD' } },
    ];
    await agent.driver.prompt(updates.map(send).join('\n'));
    expect(agent.updates).toEqual([
      { type: 'text', role: 'thought', text: 'hm' },
      { type: 'plan', steps: [{ text: 'A', status: 'pending' }] },
      { type: 'usage', usage: { costUsd: 0.5 } },
    ]);
  });

  test("background commands are listed, but not the agent's own helpers", async () => {
    const agent = drive({
      command: ['sh', '-c', 'sleep 121 & exec "$@"', '-', ...scriptedAgentCommand],
    });
    await agent.driver.prompt('shell true');
    expect(await agent.driver.background()).toEqual([]);
    await agent.driver.prompt('shell sleep 122 & echo $! > pid');
    await expect.poll(() => agent.driver.background()).toEqual(['sleep 122 & echo $! > pid']);
    process.kill(await pidIn(join(agent.cwd, 'pid')));
    await expect.poll(() => agent.driver.background()).toEqual([]);
  });
});

describe('opening', () => {
  test('options and env are applied', async () => {
    const agent = drive({ options: { model: 'LARGE' }, env: { KEY: '${secret:key}' } });
    await agent.driver.prompt('recall\nenv KEY');
    expect(agent.said()).toContain('"model":"large"');
    expect(agent.said()).toContain(SECRET);
  });

  test.each([
    [{ model: 'huge' }, 'The option "model" cannot be "huge". Choose from: small, large.'],
    [{ colour: 'red' }, 'The agent has no option "colour". It has: model, mode.'],
  ])('the options %j are refused', async (options, message) => {
    await expect(drive({ options }).driver.ready).rejects.toThrow(message);
  });

  test('a restored conversation gets the gate again, and its replay is not reported', async () => {
    const agent = drive({ preset: 'claude' }, { conversation: 'earlier' });
    expect(await agent.driver.ready).toMatchObject({ conversation: 'earlier', gate: 'every-call' });
    await agent.driver.prompt('recall');
    expect(JSON.parse(agent.said())).toMatchObject({
      restored: true,
      config: { mode: 'default' },
      meta: { claudeCode: { options: { settings: { permissions: { ask: ['*'] } } } } },
    });
  });

  test.each([
    [{ command: ['no-such-agent'] }, '"no-such-agent" is not on your PATH'],
    [{ command: undefined, preset: 'claude' }, 'The adapter for Claude Code is not installed'],
    [{ command: ['sleep', '120'], startTimeoutSecs: 0.5 }, 'after 0.5 s (startTimeoutSecs)'],
    [{ command: ['sh', '-c', 'echo bad ${secret:key} >&2; exit 7'] }, /code 7.*\nbad \[secret\]$/],
    [{ command: ['sh', '-c', 'echo Welcome; sleep 120'] }, /not JSON-RPC.*Welcome/],
    [{ command: ['cat', '/dev/zero'] }, 'one line passed 16 MiB'],
  ])('%j fails to start, and says why', async (fields, message) => {
    const agent = drive(fields);
    await expect(agent.driver.ready).rejects.toThrow(message);
    expect(agent.losses).toEqual([]);
  });
});

describe('failing', () => {
  test.each([
    ['crash', /exited with code 3.*scripted crash/s],
    ['garbage', /not JSON-RPC.*this is not JSON/],
    ['flood', /flooded its output: more than 20000 lines/],
  ])('%s loses the agent and all that it started', async (step, cause) => {
    const agent = drive();
    const turn = agent.driver.prompt(`shell sleep 120 & echo $! > pid\n${step}`);
    await expect(turn).rejects.toThrow(cause);
    expect(agent.losses).toEqual([expect.stringMatching(cause)]);
    const pid = await pidIn(join(agent.cwd, 'pid'));
    await expect.poll(() => isAlive(pid)).toBe(false);
  });

  test('a failed turn says what to do, and the agent takes another', async () => {
    const { driver, losses } = drive({ preset: 'claude' });
    await expect(driver.prompt('fail -32000 No key')).rejects.toThrow(/not signed in.*\/login/);
    await expect(driver.prompt('stop max_tokens')).rejects.toThrow('token limit');
    expect(await driver.prompt('hello')).toBe('completed');
    expect(losses).toEqual([]);
  });
});

describe('stopping', () => {
  test('a call that is allowed as the agent is stopped never runs', async () => {
    const agent = drive({}, { hold: true });
    const turn = agent.driver.prompt('write a.txt new');
    (await agent.nextHeld()).answer({ decision: 'allow' });
    await agent.driver.stop();
    expect(await turn).toBe('cancelled');
    expect(agent.statuses()).toEqual(['pending', 'cancelled']);
    expect(existsSync(join(agent.cwd, 'a.txt'))).toBe(false);
  });

  test('an agent that ignores everything is ended', async () => {
    const agent = drive();
    const turn = agent.driver.prompt('shell echo $PPID > pid\nsay hanging\nhang');
    await expect.poll(agent.said).toBe('hanging');
    await agent.driver.stop();
    expect(isAlive(await pidIn(join(agent.cwd, 'pid')))).toBe(false);
    expect(await turn).toBe('cancelled');
    expect(agent.losses).toEqual([]);
  });

  test('an agent can be stopped before it is ready', async () => {
    const { driver } = drive();
    const refused = expect(driver.ready).rejects.toThrow('stopped');
    await driver.stop();
    await refused;
  });
});
