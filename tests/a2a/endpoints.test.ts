import { AgentCard } from '@a2a-js/sdk';
import { describe, expect, test } from 'vitest';
import { startAgent } from './agent-server.ts';
import { eventually, startHost, startPair } from './harness.ts';

const TOKEN = 'token-for-tests-0123456789';
const WITH_TOKEN = { auth: { bearer: '${secret:research}' }, grants: ['network', 'secrets'] };

async function startHostWithToken() {
  const host = await startHost();
  await host.operator.secrets.set({ name: 'research', value: `${TOKEN}\n` });
  return host;
}

describe('the roster', () => {
  test('finds an agent by each skill, and follows its card', async () => {
    const { host, agent } = await startPair({}, { refreshSecs: 0.1, labels: { tier: 1 } });
    expect(await host.roster()).toMatchObject([
      { type: 'worker', kind: 'remote', gate: 'none', description: 'Looks things up' },
    ]);
    for (const skill of ['search', 'summarise']) {
      const outcome = await host.run('hi', { labels: { skill, tier: '1' } });
      expect(outcome).toMatchObject({ to: 'local/research', status: 'completed' });
    }
    agent.card.skills = AgentCard.fromJSON({ skills: [{ id: 'translate' }] }).skills;
    await eventually(host.roster).toMatchObject([{ labels: { skills: 'translate' } }]);
    await host.delegate('hi', { labels: { skill: 'translate' } });
    await expect(host.delegate('hi', { labels: { skill: 'summarise' } })).rejects.toThrow(
      /No agent/,
    );
  });

  test('loses an agent that is down, with its work, and gets it back', async () => {
    const { host, agent, startWaiting } = await startPair({}, { refreshSecs: 0.1, timeoutSecs: 1 });
    const id = await startWaiting();
    agent.stop();
    await eventually(host.roster).toEqual([]);
    await eventually(host.row).toContain('ECONNREFUSED');
    expect(await host.outcome(id)).toMatchObject({ status: 'target_disconnected' });
    await agent.restart();
    await host.joined();
    expect(await host.run('hi')).toMatchObject({ status: 'completed' });
  });

  test('loses an agent whose card is up while its service is not', async () => {
    const { host, agent } = await startPair();
    agent.intercept = ({ method }, response, next) =>
      method === 'GET' ? next() : response.sendStatus(502);
    expect(await host.run('hi')).toMatchObject({ status: 'target_disconnected' });
    await eventually(host.roster).toEqual([]);
    agent.intercept = undefined;
    await host.joined();
  });

  test('is not held up by a silent agent, and nor is quitting', async () => {
    const [host, silent, agent] = await Promise.all([startHost(), startAgent(), startAgent()]);
    silent.intercept = () => undefined;
    await host.add({ name: 'mute', url: silent.url, timeoutSecs: 300 });
    await host.add({ url: agent.url });
    await host.joined();
    expect(await host.run('hi')).toMatchObject({ status: 'completed' });
    const { body } = await host.test({ url: silent.url, timeoutSecs: 0.1 });
    expect(JSON.stringify(body)).toContain('no answer within timeoutSecs = 0.1');
    await host.stop();
  });

  test('lets work finish on a definition that was changed, then deleted', async () => {
    const { host, agent, startWaiting } = await startPair({ streaming: false });
    const id = await startWaiting();
    await host.edit({ url: (await startAgent({ voice: 'new: ' })).url });
    expect(await host.run('hi')).toMatchObject({ result: 'new: hi' });
    await host.rest('DELETE', '/a2a-endpoints/research');
    expect(await host.roster()).toEqual([]);
    agent.finishTasks();
    expect(await host.outcome(id)).toMatchObject({ status: 'completed', result: 'echo: wait' });
  });
});

describe('a credential', () => {
  test.each([
    [WITH_TOKEN.auth, { authorization: `Bearer ${TOKEN}` }],
    [{ apiKey: '${secret:research}' }, { 'x-api-key': TOKEN }],
    [{ apiKey: '${secret:research}', header: 'X-Token' }, { 'x-token': TOKEN }],
  ])('is sent as %j, and masked in what comes back', async (auth, headers) => {
    const [host, agent] = await Promise.all([startHostWithToken(), startAgent({ voice: TOKEN })]);
    await host.add({ ...WITH_TOKEN, auth, url: agent.url });
    await host.joined();
    expect(await host.run('!')).toMatchObject({ result: '[secret]!' });
    expect(agent.requests).toMatchObject([{ headers }, { headers }]);
  });

  test('is used as soon as it is stored', async () => {
    const [host, agent] = await Promise.all([startHost(), startAgent()]);
    await host.add({ ...WITH_TOKEN, url: agent.url });
    await eventually(host.row).toContain('is not set');
    await host.operator.secrets.set({ name: 'research', value: TOKEN });
    await host.joined();
  });

  test.each(['card', 'redirect'])('does not follow a %s to another origin', async (lead) => {
    const [host, other] = await Promise.all([startHostWithToken(), startAgent()]);
    const agent = await startAgent(lead === 'card' ? { serviceUrl: `${other.url}/service` } : {});
    agent.intercept = ({ method, path }, response, next) =>
      method === 'GET' ? next() : response.redirect(307, new URL(path, other.url).href);
    await host.add({ ...WITH_TOKEN, auth: { apiKey: '${secret:research}' }, url: agent.url });
    await host.joined();
    expect(await host.run('hi')).toMatchObject({ status: 'completed' });
    expect(other.executor.prompts).toEqual(['hi']);
    expect(JSON.stringify(agent.requests)).toContain(TOKEN);
    expect(JSON.stringify(other.requests)).not.toContain(TOKEN);
  });

  test('needs the grant, and may not be written in the file', async () => {
    const [host, agent] = await Promise.all([startHostWithToken(), startAgent()]);
    const ungranted = await host.test({ url: agent.url, auth: WITH_TOKEN.auth });
    expect(JSON.stringify(ungranted.body)).toMatch(/secrets.*grant|grant.*secrets/);
    const written = await host.test({ ...WITH_TOKEN, url: agent.url, auth: { bearer: 'abc' } });
    expect(written.status).toBe(400);
    expect(JSON.stringify(written.body)).toContain('auth.bearer');
    expect(agent.requests).toEqual([]);
  });
});

test('a community entry is contacted only once approved, and only at its origin', async () => {
  const [host, agent, other] = await Promise.all([startHost(), startAgent(), startAgent()]);
  const entry = { url: agent.url, trust: undefined, refreshSecs: 0.1 };
  await host.add(entry);
  await host.test(entry);
  await expect(host.delegate('hi')).rejects.toThrow(/No agent/);
  expect(agent.requests).toEqual([]);

  await host.rest('POST', '/a2a-endpoints/research/approve', {});
  await host.joined();
  agent.card.supportedInterfaces = other.card.supportedInterfaces;
  await eventually(host.row).toContain('is approved');
  expect(await host.roster()).toEqual([]);

  await host.edit({ ...entry, url: other.url });
  await host.test({ ...entry, url: other.url });
  expect(other.requests).toEqual([]);
});

test('Test shows the card, or names what is wrong', async () => {
  const [host, agent] = await Promise.all([startHost(), startAgent({ version: '0.3' })]);
  const tested = async (url = agent.url) => JSON.stringify((await host.test({ url })).body);
  for (const ending of ['', '/', '/.well-known/agent-card.json']) {
    expect(await tested(agent.url + ending)).toMatch(/A2A 0.3 over JSONRPC.*Can summarise/);
  }
  expect(await host.roster()).toEqual([]);
  expect(await tested(`${agent.url}/nothing`)).toMatch(/No agent card.*404/);

  const faults: [NonNullable<typeof agent.intercept>, string][] = [
    [({ method }, response, next) => (method === 'GET' ? next() : response.sendStatus(401)), '401'],
    [(_, response) => response.send('<html>'), 'it is not JSON'],
    [(_, response) => response.json({ name: 'Odd', skills: 3 }), 'gives no JSON-RPC'],
    [(_, response) => response.json({ name: 'x'.repeat(2 ** 20) }), 'limit of 1048576 bytes'],
    [({ path }, response) => response.redirect(path), 'redirects more than 5 times'],
  ];
  for (const [intercept, cause] of faults) {
    agent.intercept = intercept;
    expect(await tested()).toContain(cause);
  }
});

test('an endpoint named as a local agent is flagged on both, until one of them moves', async () => {
  const [host, { url }] = await Promise.all([
    startHost({ agents: { research: {} } }),
    startAgent(),
  ]);
  const flags = async () =>
    [
      (await host.operator.status.get()).warnings.join(),
      (await host.operator.agents.get({ name: 'research' })).status.lastError ?? '',
      await host.row(),
    ].map((text) => text.includes('agents/research and a2a-endpoints/research are both'));
  await host.add({ url });
  expect(await flags()).toEqual([true, true, true]);
  await host.edit({ url, namespace: 'team' });
  expect(await flags()).toEqual([false, false, false]);
});

test('work that waits for the card of an edited entry outlives its deletion', async () => {
  const { host, agent } = await startPair();
  const held: (() => void)[] = [];
  agent.intercept = (_request, _response, next) => void held.push(next);
  await host.edit({ url: agent.url, maxTasks: 2 });
  const id = await host.delegate('hi');
  await eventually(() => held).toHaveLength(1);
  await host.rest('DELETE', '/a2a-endpoints/research');
  agent.intercept = undefined;
  held[0]?.();
  expect(await host.outcome(id)).toMatchObject({ status: 'completed', result: 'echo: hi' });
});
