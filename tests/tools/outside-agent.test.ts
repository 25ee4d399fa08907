import { readdirSync } from 'node:fs';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect, onTestFinished, test } from 'vitest';
import { DialIn } from '../support/dial-in.ts';
import { ADMIN_KEY, startTestFleet, type TestFleet } from '../support/fleet.ts';

async function outsider({ operator, url }: TestFleet, name = 'editor') {
  const { key } = await operator.keys.create({ name, type: 'primary' });
  const client = new Client({ name, version: '1' });
  const requestInit = { headers: { authorization: `Bearer ${key}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', url), { requestInit }));
  onTestFinished(() => client.close());
  return async (tool: string, input: Record<string, unknown> = {}, signal?: AbortSignal) => {
    const result = await client.callTool({ name: tool, arguments: input }, { signal });
    const answer = result.structuredContent as Record<string, unknown>;
    expect(result.content).toEqual([{ type: 'text', text: JSON.stringify(answer) }]);
    expect(result.isError).toBe(answer.kind === 'error');
    return answer;
  };
}

const fleetWithCoder = () =>
  startTestFleet({ agents: { coder: { approval: 'full', labels: { skill: 'build' } } } });
const coder = { name: 'coder' };

test('it lists the agents, and gets an outcome that names where the work was done', async () => {
  const fleet = await fleetWithCoder();
  const call = await outsider(fleet);
  expect(await call('list_agents')).toMatchObject({
    agents: [{ name: 'coder', agent_type: 'worker' }],
  });
  expect(
    await call('spawn_agent', { target: { labels: { skill: 'build' } }, prompt: 'say done' }),
  ).toMatchObject({
    kind: 'terminal',
    status: 'completed',
    result: 'done',
    folder: fleet.cwd,
    handle: expect.stringMatching(/^[0-9a-f]{64}$/),
  });
});

test('it steps its own child, which no other agent can see', async () => {
  const fleet = await fleetWithCoder();
  const [call, other] = [await outsider(fleet), await outsider(fleet, 'other')];
  const { handle } = await call('spawn_agent', {
    target: coder,
    prompt: 'write a 1\nwrite b 2',
    async: true,
  });
  await call('pause_delegation', { handle });
  const check = () => call('check_delegation', { handle });
  await expect.poll(check).toMatchObject({ kind: 'running', state: 'paused', held: 'Write a' });
  await call('step_delegation', { handle });
  await expect.poll(check).toMatchObject({ state: 'paused', held: 'Write b' });
  expect(await other('resume_delegation', { handle })).toMatchObject({ kind: 'error' });

  await fleet.operator.pauseAll();
  expect(await call('resume_delegation', { handle })).toMatchObject({
    message: expect.stringContaining('The person paused it'),
  });
  expect(await call('cancel_delegation', { handle })).toEqual({ kind: 'cancelled' });
  expect(await check()).toMatchObject({ kind: 'terminal', status: 'cancelled' });
  expect(readdirSync(fleet.cwd)).toEqual(['a']);
});

test('an outcome waits for a caller that hung up', async () => {
  const fleet = await fleetWithCoder();
  const call = await outsider(fleet);
  await fleet.operator.pauseAll();
  const { handle } = await call('spawn_agent', {
    target: coder,
    prompt: 'write a 1\nsay done',
    async: true,
  });
  const waiting = call('check_delegation', { handle, wait_secs: 45 }, AbortSignal.timeout(50));
  await expect(waiting).rejects.toThrow();
  await fleet.operator.resumeAll();
  expect(await call('check_delegation', { handle, wait_secs: 45 })).toMatchObject({
    result: 'done',
  });
});

test('it delegates to a dial-in worker, with its budget as the deadline', async () => {
  const fleet = await startTestFleet();
  const identity = { namespace: 'local', name: 'w', type: 'worker' } as const;
  using worker = await DialIn.register(fleet.url, {
    ...identity,
    ...(await fleet.operator.keys.create(identity)),
  });
  const spawned = (await outsider(fleet))('spawn_agent', {
    target: { name: 'w' },
    prompt: 'hi',
    deadline_secs: 60,
  });
  const forward = (await worker.next('cp/delegate')) as { deadline: string };
  expect(forward).toMatchObject({ from: 'local/editor', chain: ['local/editor'] });
  expect(Date.parse(forward.deadline)).toBeLessThanOrEqual(Date.now() + 60_000);
  await worker.call('cp/delegate_result', { ...forward, status: 'failed', error: 'no' });
  expect(await spawned).toMatchObject({ kind: 'terminal', status: 'failed', error: 'no' });
});

test.each([
  [{ target: coder, prompt: '' }, /prompt/],
  [{ target: {}, prompt: 'x' }, /exactly one/],
  [{ target: { labels: {} }, prompt: 'x' }, /at least one pair/],
  [{ target: { name: 'nobody' }, prompt: 'x' }, /nobody/],
  [{ target: coder, prompt: 'x', deadline_secs: 1801 }, /deadline_secs/],
  [{ target: coder, prompt: 'x', thread: 'guess' }, /thread/],
])('spawn_agent refuses %j', async (input, message) => {
  const call = await outsider(await fleetWithCoder());
  expect(await call('spawn_agent', input)).toEqual({
    kind: 'error',
    message: expect.stringMatching(message),
  });
});

test("only a primary's key opens /mcp", async () => {
  const { operator, url } = await startTestFleet();
  const { key } = await operator.keys.create({ name: 'w', type: 'worker' });
  const statusWith = async (bearer: string) =>
    (await fetch(`${url}/mcp`, { method: 'POST', headers: { authorization: `Bearer ${bearer}` } }))
      .status;
  expect([await statusWith(key), await statusWith(ADMIN_KEY), await statusWith('')]).toEqual([
    403, 401, 401,
  ]);
});
