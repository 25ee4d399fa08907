import { stringify } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { DialIn } from '../support/dial-in.ts';
import { startAgent, type AgentOptions } from './agent-server.ts';
import { eventually, startHost, startPair } from './harness.ts';

describe.each<AgentOptions>([
  { version: '1.0', binding: 'JSONRPC', streaming: true },
  { version: '1.0', binding: 'HTTP+JSON', streaming: false },
  { version: '0.3', binding: 'JSONRPC', streaming: false },
  { version: '0.3', binding: 'JSONRPC', streaming: true },
  { version: '0.3', binding: 'HTTP+JSON', streaming: true },
])('protocol $version over $binding, streaming $streaming', (options) => {
  test('gives results, failures and cancels', async () => {
    const { host, agent, startWaiting } = await startPair(options);
    expect(await host.run('héllo')).toMatchObject({ status: 'completed', result: 'echo: héllo' });
    expect(agent.requests.at(-1)?.headers['a2a-version']).toBe(options.version);
    expect(await host.run('message')).toMatchObject({ status: 'completed', result: 'at once' });
    expect(await host.run('fail')).toMatchObject({
      status: 'failed',
      error: 'The agent failed. Out of ink.',
    });
    expect(await host.row()).toContain('"lastError":"The agent failed. Out of ink."');

    const id = await startWaiting();
    expect(await host.operator.status.get()).toMatchObject({ ungatedWork: 1 });
    await host.operator.delegations.cancel({ id });
    await eventually(() => agent.executor.cancelled).toHaveLength(1);
    expect(await host.outcome(id)).toMatchObject({ status: 'cancelled' });
  });

  test('takes its questions to the Inbox', async () => {
    const { host } = await startPair(options);
    const id = await host.delegate('ask');
    for (const note of ['ask', 'Oslo']) {
      const question = await host.question();
      expect(question).toMatchObject({ kind: 'input', detail: 'Which city?', agent: 'research' });
      await host.rest('POST', `/inbox/${question.id}`, { decision: 'allow', note });
    }
    expect(await host.outcome(id)).toMatchObject({ status: 'completed', result: 'echo: Oslo' });
  });
});

test('denying a question cancels the task, and cancelling withdraws the question', async () => {
  const { host, agent } = await startPair();
  const denied = await host.delegate('ask');
  await host.operator.inbox.decide({ id: (await host.question()).id, decision: 'deny' });
  expect(await host.outcome(denied)).toMatchObject({ status: 'cancelled' });
  await eventually(() => agent.executor.cancelled).toHaveLength(1);

  const id = await host.delegate('ask');
  await host.question();
  await host.operator.delegations.cancel({ id });
  await eventually(() => host.operator.inbox.list()).toEqual({ items: [] });
});

test('polls a task whose stream falls silent, through an outage, and sends it once', async () => {
  const { host, agent, startWaiting } = await startPair({}, { timeoutSecs: 2 });
  const id = await startWaiting();
  const posts = () => agent.requests.filter(({ method }) => method === 'POST').length;
  await eventually(posts).toBeGreaterThan(1);
  agent.intercept = (_request, response) => {
    agent.intercept = undefined;
    agent.finishTasks();
    response.sendStatus(503);
  };
  expect(await host.outcome(id)).toMatchObject({ status: 'completed', result: 'echo: wait' });
  expect(agent.executor.prompts).toEqual(['wait']);
});

test('polls a task whose stream breaks', async () => {
  const { host, agent, startWaiting } = await startPair({}, { timeoutSecs: 300 });
  const id = await startWaiting();
  // By the end of a later task, the first one's stream has named it.
  await host.run('hello');
  agent.dropConnections();
  agent.finishTasks();
  expect(await host.outcome(id)).toMatchObject({ status: 'completed', result: 'echo: wait' });
});

test('cancels a task that is named only after the cancel', async () => {
  const { host, agent } = await startPair();
  const held = Promise.withResolvers<() => void>();
  agent.intercept = (_request, _response, next) => held.resolve(next);
  const id = await host.delegate('wait');
  const letThrough = await held.promise;
  agent.intercept = undefined;
  expect(await host.operator.delegations.cancel({ id })).toMatchObject({ status: 'cancelled' });
  letThrough();
  await eventually(() => agent.executor.cancelled).toHaveLength(1);
});

test('quitting cancels what is out', async () => {
  const { host, agent, startWaiting } = await startPair();
  await startWaiting();
  await host.stop();
  expect(agent.executor.cancelled).toHaveLength(1);
});

test('an answer past the limit fails the task, and names the limit', async () => {
  const { host } = await startPair();
  const { status, error } = await host.run('flood');
  expect(status).toBe('failed');
  expect(error).toContain('limit of 8388608 bytes');
});

test('a dial-in primary finds it by a skill, and gets its result', async () => {
  const boss = { key: 'boss-key-0123456789abcdef', namespace: 'prod', name: 'b', type: 'primary' };
  const host = await startHost({ settings: stringify({ agents: [boss] }) });
  await host.add({ url: (await startAgent({ version: '0.3' })).url, namespace: 'prod' });
  await host.joined();

  using primary = await DialIn.register(host.url, boss);
  expect(JSON.stringify(await primary.call('cp/list_agents'))).toContain(
    '"labels":{"skill":"search","skills":"search, summarise"}',
  );
  const reply = await primary.delegate('', { target: { labels: { skill: 'summarise' } } });
  expect(reply).toMatchObject({ result: { assigned_to: 'prod/research' } });
  expect(await primary.next('cp/delegate_result')).toMatchObject({
    status: 'completed',
    result: 'echo: hello',
  });
});
