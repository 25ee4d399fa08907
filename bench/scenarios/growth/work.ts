// Features that grow with how much work is under way.
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { SessionView, Status } from '../../../src-main/api/views.ts';
import { scriptedAgentCommand as command } from '../../../tests/support/agents/index.ts';
import type { Api } from '../../contestants/local.ts';
import { CAPACITY, Peer } from '../../peer.ts';
import { holding, numbered, poll, type Feature, type Items } from './feature.ts';

const GIVERS = 16;
const target = { name: 'worker' };

async function give(api: Api, count: number): Promise<void> {
  const prompts = numbered('Task ', count).values();
  const giver = async (): Promise<void> => {
    for (const prompt of prompts) await api('/delegations', { target, prompt });
  };
  await Promise.all(Array.from({ length: GIVERS }, giver));
}

const queue: Feature = {
  title: (size) => `A queue of ${size}`,
  usual: 90,
  async prepare(start, size) {
    const { address, api } = await start();
    const worker = await Peer.dial(address, 'worker');
    let released = Promise.withResolvers<undefined>();
    worker.onFrame(({ id, method, params }) => {
      if (method !== 'cp/delegate') return;
      worker.reply(id);
      const { delegation_id, admission } = params;
      const outcome = { delegation_id, admission, status: 'completed', result: 'Done.' };
      void released.promise.then(() => worker.request('cp/delegate_result', outcome));
    });
    return async (time) => {
      released = Promise.withResolvers();
      await give(api, CAPACITY);
      await time('fill, REST', () => give(api, size));
      await time('drain, wire', () => {
        released.resolve(undefined);
        return poll(
          () => api<Status>('/status'),
          ({ liveWork }) => liveWork === 0,
        );
      });
    };
  },
};

const guests: Feature = {
  title: (size) => `${size} tasks of workers with checkpoints`,
  usual: 40,
  async prepare(start, size) {
    const { address, api } = await start();
    for (let room = 0; room < size; room += CAPACITY) {
      const worker = await Peer.dial(address, 'worker', {}, ['flotilla/checkpoint']);
      worker.onFrame(({ id, method }) => {
        if (method !== undefined) worker.reply(id);
      });
    }
    return async (time) => {
      await time('start, REST', () => give(api, size));
      await time('pause all, REST', () => holding(`"liveWork":${size},`, api('/pause-all', {})));
      await holding('"guest":true', api('/sessions'));
      await time('resume all, REST', () => api('/resume-all', {}));
      await time('cancel all, REST', () => holding('"liveWork":0', api('/cancel-all', {})));
    };
  },
};

const tree: Feature = {
  title: (size) => `A tree of ${size} children`,
  usual: 2,
  async prepare(start, size) {
    const limits = { fanOut: size, sessions: size + 1 };
    const agent = { command, approval: 'full', maxSessions: size + 1, limits };
    const { folder, api } = await start({ entries: { 'agents/hand': agent } });
    const cue = join(folder, 'cue');
    // A session is paused only once its next call is held.
    const think = `think-until ${cue}\nshell true`;
    const child = {
      target: { name: 'hand' },
      prompt: `shell true\n${think}`,
      thread: 'new',
      async: true,
    };
    const prompt = `tool spawn_agent ${JSON.stringify(child)}\n`.repeat(size) + think;
    const children = (holds: (session: SessionView) => boolean): Promise<unknown> =>
      poll(
        () => api<Items<SessionView>>('/sessions'),
        ({ items }) => items.filter((it) => it.live && it.parent && holds(it)).length === size,
      );
    return async (time) => {
      let root = '';
      await rm(cue, { force: true });
      await time('spawn, MCP', async () => {
        root = `/sessions/${(await api<SessionView>('/sessions', { agent: 'hand', prompt })).id}`;
        await children(({ calls }) => calls > 0);
      });
      await time('pause, REST', async () => {
        await api(`${root}/pause`, {});
        await writeFile(cue, '');
        await children(({ state }) => state === 'paused');
      });
      await time('cancel, REST', () => holding('"cancelled"', api(`${root}/cancel`, {})));
    };
  },
};

export const WORK: readonly Feature[] = [queue, guests, tree];
