import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { scriptedAgentCommand } from '../support/agents/index.ts';
import { startTestFleet } from '../support/fleet.ts';
import { temporaryFolder } from '../support/folder.ts';

export const SECRET = 'hook-secret-0123456789';

/** The scripted agent asks about each of its calls, as the agent behind this preset does. */
export const GATED = { preset: 'claude', command: scriptedAgentCommand, approval: 'full' };

interface Options {
  root?: string;
  settings?: string;
  agents?: Record<string, object>;
  workflows?: Record<string, object>;
}

export interface Answer {
  id: string;
  status: string;
  result?: string;
  error?: string;
}

export async function startChannels(channels: Record<string, object>, options: Options = {}) {
  const { root = await temporaryFolder(), workflows = {}, settings } = options;
  for (const [unit, entries] of Object.entries({ channels, workflows })) {
    const folder = join(root, 'home', 'workspace', unit);
    await mkdir(folder, { recursive: true });
    for (const [name, entry] of Object.entries(entries)) {
      await writeFile(join(folder, `${name}.yaml`), JSON.stringify(entry));
    }
  }
  const fleet = await startTestFleet({
    root,
    settings,
    agents: { helper: GATED, ...options.agents },
  });
  const setSecret = (name: string, value: string) =>
    fleet.rest('PUT', `/secrets/${name}`, { value });
  await setSecret('hook', SECRET);

  const call = async (path: string, init: RequestInit) => {
    const response = await fetch(`${fleet.url}/hooks/${path}`, init);
    const { status, headers } = response;
    return { status, headers, body: (await response.json()) as Answer };
  };
  const bearer = { authorization: `Bearer ${SECRET}` };
  const post = (
    body: string | Buffer<ArrayBuffer>,
    headers: Record<string, string> = bearer,
    name = 'hook',
  ) => call(name, { method: 'POST', body, headers });
  const poll = (id: string, name = 'hook') => call(`${name}/${id}`, { headers: bearer });
  const finished = async (id: string) => {
    await expect.poll(async () => (await poll(id)).status).toBe(200);
    return (await poll(id)).body;
  };
  return {
    ...fleet,
    bearer,
    setSecret,
    post,
    poll,
    finished,
    /** Delivers a message to the webhook, and waits for its answer. */
    ask: async (message: string) => {
      const { status, body } = await post(message);
      return status === 202 ? finished(body.id) : body;
    },
    runs: async () =>
      (await fleet.rest('GET', '/runs?unit=channels')).body.items as (Answer & {
        note?: string;
        session?: string;
      })[],
    listing: async () => JSON.stringify((await fleet.rest('GET', '/channels')).body),
    transcripts: async () => {
      const { items } = await fleet.operator.sessions.list();
      const all = items.map(({ id }) => fleet.operator.sessions.transcript({ id }));
      return JSON.stringify(await Promise.all(all));
    },
  };
}

export function webhook(more: object = {}) {
  const job = 'workflow' in more ? {} : { target: { name: 'helper' } };
  return { hook: { source: 'webhook', secret: '${secret:hook}', ...job, ...more } };
}
