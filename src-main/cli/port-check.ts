import { readFile } from 'node:fs/promises';
import type { Status } from '../api/views.ts';
import type { Home } from '../base/home.ts';
import { isPortTaken, probePort } from '../base/probe-port.ts';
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
  try {
    await probePort(host, port);
    return 'free';
  } catch (error) {
    if (isPortTaken(error)) return 'taken';
    throw error;
  }
}
