import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { Readable, Writable } from 'node:stream';
import { client, ndJsonStream } from '@agentclientprotocol/sdk';
import type { SessionView } from '../../src-main/api/views.ts';
import type { LaunchedApp } from '../../tests/support/desktop.ts';
import { until } from '../../tests/support/until.ts';
import { ADDRESS, launch } from '../launch.ts';

/** Rare enough not to slow what is being timed. No figure depends on it. */
const PATIENCE = { timeout: 120_000, interval: 500 };

export type Api = <Result>(path: string, body?: object, method?: string) => Promise<Result>;

export interface Served {
  readonly address: string;
  readonly adminKey: string;
  /** Unless a method is given, a body makes the call a POST. */
  readonly api: Api;
}

/** The built `flotilla serve`. */
export async function serve(owner: AsyncDisposableStack, env: NodeJS.ProcessEnv): Promise<Served> {
  const key = randomUUID();
  const args = ['bin/flotilla.js', 'serve', '--port', '0'];
  const address = await launch(owner, args, ADDRESS, {
    ...env,
    FLOTILLA_ADMIN_KEY: key,
    // With no way to the user's keychain, it keeps secrets in memory.
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${env.FLOTILLA_HOME}/no-bus`,
  });
  return servedAt(address, key);
}

export function servedBy({ url, adminKey }: LaunchedApp): Served {
  return servedAt(new URL(url).host, adminKey);
}

function servedAt(address: string, adminKey: string): Served {
  const api: Api = async <Result>(path: string, body?: object, method = body ? 'POST' : 'GET') => {
    const response = await fetch(`http://${address}/api${path}`, {
      method,
      headers: { authorization: `Bearer ${adminKey}`, 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return (await response.json()) as Result;
  };
  return { address, adminKey, api };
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
  const read = (): Promise<SessionView> => api(`/sessions/${id}`);
  await until(async () => !(await read()).live, PATIENCE);
  const { state, error } = await read();
  if (state !== 'completed') throw new Error(`${agent} ended as ${state}: ${error}`);
  return JSON.stringify(await api(`/sessions/${id}/transcript`));
}
