import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import type { Status } from '../api/views.ts';
import type { Home } from '../base/home.ts';
import { messageOf } from '../base/refusal.ts';
import { parseSettings } from '../wire/settings-parser.ts';
import { get } from './request.ts';

const ANSWER_WAIT_MS = 2000;

export type PortCheck =
  | { readonly state: 'flotilla' | 'free' | 'taken'; readonly number: number }
  | { readonly state: 'unknown'; readonly reason: string };

/** The port of this home's running fleet, or else the one that its settings name. */
export async function checkPort(home: Home): Promise<PortCheck> {
  const patience = AbortSignal.timeout(ANSWER_WAIT_MS);
  const status = await get<Status>('/status', {}, patience).catch(() => undefined);
  if (status) return { state: 'flotilla', number: status.listening.port };
  try {
    const { host, port } = parseSettings(await settingsText(home), process.env).settings.listen;
    return { state: await tryPort(host, port), number: port };
  } catch (error) {
    return { state: 'unknown', reason: `${home.settingsFile}: ${messageOf(error)}` };
  }
}

async function settingsText({ settingsFile }: Home): Promise<string> {
  try {
    return new TextDecoder().decode(await readFile(settingsFile));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return '';
    throw error;
  }
}

async function tryPort(host: string, port: number): Promise<'free' | 'taken'> {
  const server = createServer();
  try {
    await once(server.listen(port, host), 'listening');
    server.close();
    return 'free';
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return 'taken';
    throw error;
  }
}
