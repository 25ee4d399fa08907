// Features that grow with how much work is under way.
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { SessionView, Status } from '../../../src-main/api/views.ts';
import { scriptedAgentCommand as command } from '../../../tests/support/agents/index.ts';
import type { Api } from '../../contestants/local.ts';
import { CAPACITY, Peer } from '../../peer.ts';
import { holding, numbered, poll, type Feature, type Items } from './feature.ts';

const GIVERS = 16;
const NO_WORK = 'No work is in flight.';
const STATE = '[aria-label="State"]';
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
    const { address, api, cli, press, sees } = await start({ window: true });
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

      await give(api, size);
      await time('pause all, CLI', () => cli('pause', '--all'));
      await time('resume all, CLI', () => cli('resume', '--all'));
      await time('cancel all, CLI', () => cli('cancel', '--all'));
      await holding('"liveWork":0', api('/status'));

      await give(api, size);
      const pressUntil = (button: string, text: string): Promise<unknown> =>
        Promise.all([sees({ text }), press(button)]);
      await time('pause all, window', () => pressUntil('Pause all', 'Resume all'));
      await time('resume all, window', () => pressUntil('Resume all', 'Pause all'));
      await press('Cancel all…');
      await time('cancel all, window', () => pressUntil('Cancel all', NO_WORK));
    };
  },
};

const tree: Feature = {
  title: (size) => `A tree of ${size} children`,
  usual: 2,
  async prepare(start, size) {
    const limits = { fanOut: size, sessions: size + 1 };
    const agent = { command, approval: 'full', maxSessions: size + 1, limits };
    const entries = { 'agents/hand': agent };
    const { folder, api, cli, press, sees, show, leave } = await start({ entries, window: true });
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
    const ways: Record<string, (control: 'pause' | 'cancel', id: string) => Promise<unknown>> = {
      REST: (control, id) => api(`/sessions/${id}/${control}`, {}),
      CLI: cli,
      window: (control) => press(control === 'pause' ? 'Pause' : 'Cancel tree'),
    };
    return async (time) => {
      for (const [way, give] of Object.entries(ways)) {
        let id = '';
        const root = (holds: (session: SessionView) => boolean): Promise<unknown> =>
          poll(() => api<SessionView>(`/sessions/${id}`), holds);
        const shown = async (text: string): Promise<void> => {
          if (way === 'window') await sees({ text, within: STATE });
        };
        await rm(cue, { force: true });
        await leave();
        await time('spawn, MCP', async () => {
          ({ id } = await api<SessionView>('/sessions', { agent: 'hand', prompt }));
          await children(({ calls }) => calls > 0);
        });
        if (way === 'window') await show(`sessions/${id}`, 'Cancel tree');
        await time(`pause, ${way}`, async () => {
          await give('pause', id);
          await root(({ state }) => state !== 'running');
          await writeFile(cue, '');
          await children(({ state }) => state === 'paused');
          await shown('Paused');
        });
        await time(`cancel, ${way}`, async () => {
          await give('cancel', id);
          await root(({ state }) => state === 'cancelled');
          await shown('Cancelled');
        });
      }
    };
  },
};

export const WORK: readonly Feature[] = [queue, guests, tree];
