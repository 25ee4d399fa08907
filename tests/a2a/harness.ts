import { expect } from 'vitest';
import type { Target } from '../../src-main/plane/delegation.ts';
import { startTestFleet } from '../support/fleet.ts';
import { startAgent, type AgentOptions } from './agent-server.ts';

export const eventually = <Value>(read: () => Value | Promise<Value>) =>
  expect.poll(read, { interval: 20, timeout: 15_000 });

/** A fleet, and the calls that a person makes on its endpoint `research`. */
export async function startHost(options?: Parameters<typeof startTestFleet>[0]) {
  const fleet = await startTestFleet(options);
  const { operator, rest } = fleet;
  const roster = async () => (await operator.lobby()).roster;
  const entryOf = (fields: object) => ({ name: 'research', trust: 'trusted', ...fields });
  const delegate = async (prompt: string, target: Target = { name: 'research' }) =>
    (await operator.delegations.create({ target, prompt })).id;
  const outcome = async (id: string) => {
    const read = () => operator.delegations.get({ id });
    await eventually(async () => (await read()).endedAt).toBeDefined();
    return read();
  };
  const save = async (method: string, path: string, fields: object) => {
    const { status, body } = await rest(method, path, entryOf(fields));
    expect(status, JSON.stringify(body)).toBeLessThan(300);
  };
  return {
    ...fleet,
    roster,
    delegate,
    outcome,
    add: (fields: object) => save('POST', '/a2a-endpoints', fields),
    edit: (fields: object) => save('PUT', '/a2a-endpoints/research', fields),
    test: (fields: object) => rest('POST', '/a2a-endpoints/test', entryOf(fields)),
    row: async () => JSON.stringify((await rest('GET', '/a2a-endpoints/research')).body),
    joined: () => eventually(roster).toHaveLength(1),
    run: async (prompt: string, target?: Target) => outcome(await delegate(prompt, target)),
    question: async () => {
      await eventually(async () => (await operator.inbox.list()).items).toHaveLength(1);
      return (await operator.inbox.list()).items[0]!;
    },
  };
}

/** A fleet with one agent on its roster. */
export async function startPair(options: AgentOptions = {}, fields: object = {}) {
  const [host, agent] = await Promise.all([startHost(), startAgent(options)]);
  await host.add({ url: agent.url, ...fields });
  await host.joined();
  const startWaiting = async () => {
    const id = await host.delegate('wait');
    await eventually(() => agent.executor.waiting.size).toBe(1);
    return id;
  };
  return { host, agent, startWaiting };
}
