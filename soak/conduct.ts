import { setTimeout as sleep } from 'node:timers/promises';
import type { DialIn } from '../tests/support/dial-in.ts';
import { tell } from './peer.ts';
import { demand, Violation } from './report.ts';
import { TICK } from './workspace.ts';

/** A worker's prompt is one of these, a space, and the text that it must give back. */
export const MANNERS = ['echo', 'slow', 'twice', 'fail', 'silent'] as const;
const SLOW_MS = 300;

interface Work {
  readonly delegation_id: string;
  readonly admission: number;
  readonly prompt: string;
}

/** What the dial-in workers were given, across all their connections. */
export class Workshop {
  ticks = 0;
  readonly #given = new Set<string>();

  readonly conduct = async (client: DialIn): Promise<void> => {
    for (;;) {
      const frame = await client.take(({ method }) => method !== undefined);
      if (frame.method !== 'cp/delegate') continue;
      const work = frame.params as Work;
      const [, token = ''] = work.prompt.split(' ');
      if (work.prompt === TICK) this.ticks++;
      else demand(!this.#given.has(token), 'one outcome', `${token} reached a worker twice`);
      this.#given.add(token);
      void carryOut(client, work);
    }
  };
}

async function carryOut(client: DialIn, { prompt, ...work }: Work): Promise<void> {
  const [manner, result] = prompt.split(' ');
  const report = (status: string): void =>
    tell(client, 'cp/delegate_result', { ...work, status, result });
  if (manner === 'silent') return;
  if (manner === 'slow') await sleep(SLOW_MS);
  report(manner === 'fail' ? 'failed' : 'completed');
  if (manner === 'twice') report('failed');
}

/** Each job takes its own outcome from the inbox, so any that is left there is one too many. */
export async function initiate(client: DialIn): Promise<void> {
  await client.closed;
  await sleep(0);
  const extra = client.inbox.find(({ method }) => method === 'cp/delegate_result');
  if (extra) throw new Violation('one outcome', `A second outcome: ${JSON.stringify(extra)}`);
}

export async function observe(client: DialIn): Promise<void> {
  const ended = new Set<string>();
  for (;;) {
    const { event, delegation_id: id } = (await client.next('cp/event')) as Work & {
      event: string;
    };
    if (event !== 'delegation_completed' && event !== 'delegation_cancelled') continue;
    demand(!ended.has(id), 'one outcome', `An observer saw ${id} end twice`);
    ended.add(id);
  }
}
