import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { Readable, Writable } from 'node:stream';
import { setTimeout as rest } from 'node:timers/promises';
import { client, ndJsonStream } from '@agentclientprotocol/sdk';
import type { SessionView } from '../../src-main/api/views.ts';
import { ADDRESS, launch } from '../launch.ts';

/** Rare enough not to slow what is being timed. No figure depends on it. */
const POLL_MS = 500;

export type Api = <Result>(path: string, body?: object) => Promise<Result>;

export interface Served {
  readonly address: string;
  readonly adminKey: string;
  /** A body makes the call a POST. */
  readonly api: Api;
}

/** The built `flotilla serve`. */
export async function serve(owner: AsyncDisposableStack, env: NodeJS.ProcessEnv): Promise<Served> {
  const key = randomUUID();
  const args = ['bin/flotilla.js', 'serve', '--port', '0'];
  const address = await launch(owner, args, ADDRESS, { ...env, FLOTILLA_ADMIN_KEY: key });
  const api: Api = async <Result>(path: string, body?: object) => {
    const response = await fetch(`http://${address}/api${path}`, {
      method: body ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return (await response.json()) as Result;
  };
  return { address, adminKey: key, api };
}

/** The least that a client can do: one prompt, with every request allowed. Gives what was said. */
export async function promptBare(
  [program = '', ...args]: readonly string[],
  { cwd, env }: { cwd: string; env: NodeJS.ProcessEnv },
): Promise<string> {
  const child = spawn(program, args, { cwd, env, stdio: ['pipe', 'pipe', 'ignore'] });
  const exited = once(child, 'exit');
  let said = '';
  const { agent } = client({ name: 'bare' })
    .onNotification('session/update', ({ params: { update } }) => {
      if (update.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text')
        said += update.content.text;
    })
    .onRequest('session/request_permission', () => ({
      outcome: { outcome: 'selected', optionId: 'yes' },
    }))
    .connect(ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout)));
  try {
    await agent.request('initialize', { protocolVersion: 1, clientCapabilities: {} });
    const { sessionId } = await agent.request('session/new', { cwd, mcpServers: [] });
    await agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text: 'Go.' }] });
    return said;
  } finally {
    child.stdin.end();
    await exited;
  }
}

/** The same through Flotilla. Gives the session's transcript. */
export async function promptThrough(api: Api, agent: string, cwd: string): Promise<string> {
  const { id } = await api<{ id: string }>('/sessions', { agent, cwd, prompt: 'Go.' });
  for (;;) {
    await rest(POLL_MS);
    const { live, state, error } = await api<SessionView>(`/sessions/${id}`);
    if (state === 'completed') return JSON.stringify(await api(`/sessions/${id}/transcript`));
    if (!live) throw new Error(`${agent} ended as ${state}: ${error}`);
  }
}
