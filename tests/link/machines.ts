import { readdirSync } from 'node:fs';
import { stringify } from 'smol-toml';
import { expect, onTestFinished } from 'vitest';
import { DialIn, type Credentials } from '../support/dial-in.ts';
import { startTestFleet } from '../support/fleet.ts';
import { startCable } from './network.ts';

export const soon = <Value>(read: () => Value) => expect.poll(read, { interval: 10 });

export const identity = (name: string, type: string, namespace = 'local'): Credentials => ({
  key: `${name}-key-for-tests-0123456789`,
  namespace,
  name,
  type,
});

interface MachineOptions {
  agents?: Record<string, object>;
  identities?: Credentials[];
  settings?: string;
  secrets?: Record<string, string>;
  link?: object;
}

/** A fleet that shares `local`, linked to the server by a cable of its own. */
export async function startMachine(
  nats: { port: number },
  machine: string,
  options: MachineOptions = {},
) {
  const { agents, identities = [], settings = '', secrets = {} } = options;
  const cable = await startCable(nats.port);
  const fleet = await startTestFleet({
    agents,
    settings: `${settings}\n${identities.length > 0 ? stringify({ agents: identities }) : ''}`,
  });
  const { sessions, delegations, inbox, lobby, secrets: keys } = fleet.operator;
  for (const [name, value] of Object.entries(secrets)) await keys.set({ name, value });
  const link = { name: 'home', url: cable.url, machine, share: ['local'], ...options.link };
  expect(await fleet.rest('POST', '/links', link)).toMatchObject({ status: 200 });

  const linked = async () =>
    (await lobby()).roster.flatMap(({ id, kind }) => (kind === 'linked' ? id : [])).sort();
  return {
    ...fleet,
    cable,
    link,
    sessions,
    delegations,
    inbox,
    linked,
    files: () => readdirSync(fleet.cwd).sort(),
    sees: (...ids: string[]) => soon(linked).toEqual(expect.arrayContaining(ids)),
    status: async () => (await fleet.rest('GET', '/links/home')).body.status,
    relink: async (changes: object) =>
      expect(await fleet.rest('PUT', '/links/home', { ...link, ...changes })).toMatchObject({
        status: 200,
      }),
    /** Gives work to an agent as soon as it is here, and waits for the work's session. */
    give: async (name: string, ...steps: string[]) => {
      await soon(linked).toContain(`local/${name}`);
      const { id } = await delegations.create({ target: { name }, prompt: steps.join('\n') });
      const { session = '' } = await delegations.get({ id });
      return { id, session };
    },
    outcomeOf: async ({ id }: { id: string }) => {
      await soon(async () => (await delegations.get({ id })).endedAt).toBeDefined();
      return delegations.get({ id });
    },
    sessionOf: async (agent: string) => {
      const find = async () => (await sessions.list()).items.find((one) => one.agent === agent);
      await soon(find).toBeDefined();
      return (await find())!;
    },
    nextItem: async () => {
      await soon(async () => (await inbox.list()).items).not.toEqual([]);
      return (await inbox.list()).items[0]!;
    },
    dialIn: async (credentials: Credentials, overrides: object = {}) => {
      const client = await DialIn.register(fleet.url, credentials, overrides);
      onTestFinished(() => client[Symbol.dispose]());
      return client;
    },
  };
}

export const answer = (worker: DialIn, work: object, result: string) =>
  worker.call('cp/delegate_result', { ...work, status: 'completed', result });
