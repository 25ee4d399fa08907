import { launch } from '../launch.ts';
import type { Contestant } from '../measure.ts';
import { Peer } from '../peer.ts';

const DEADLINE_MS = 60_000;

export interface Agents {
  readonly workers?: number;
  readonly target?: object;
}

/** Puts echo workers, in a process of their own, and a primary on the server at `address`. */
export async function connectAgents(
  owner: AsyncDisposableStack,
  address: string,
  { workers = 1, target = { name: 'worker' } }: Agents = {},
): Promise<Contestant['ask']> {
  await launch(owner, ['bench/programs/echo-worker.ts', address, String(workers)], /registered/);
  const peer = await Peer.dial(address, 'primary');
  const waiting = new Map<string, PromiseWithResolvers<string>>();
  const failAll = (message: string): void => {
    for (const { reject } of waiting.values()) reject(new Error(message));
  };
  peer.onClose(() => {
    failAll('the server closed the connection');
  });
  peer.onFrame(({ id, method, params, error }) => {
    if (error) failAll(error.message);
    if (method !== 'cp/delegate_result') return;
    peer.reply(id);
    if (params.result === undefined) failAll(params.error ?? 'no result');
    else waiting.get(params.delegation_id)?.resolve(params.result);
    waiting.delete(params.delegation_id);
  });

  let count = 0;
  return (prompt) => {
    const id = `task-${++count}`;
    const answer = Promise.withResolvers<string>();
    const deadline = new Date(Date.now() + DEADLINE_MS).toISOString();
    waiting.set(id, answer);
    peer.request('cp/delegate', {
      delegation_id: id,
      target,
      prompt,
      deadline,
    });
    return answer.promise;
  };
}
