// Features that grow with what the gate has to remember.
import type { SessionView } from '../../../src-main/api/views.ts';
import { scriptedAgentCommand } from '../../../tests/support/agents/index.ts';
import { programCommand } from '../../entries.ts';
import { holding, numbered, poll, type Feature } from './feature.ts';

const HELD_CALL = 'section[aria-label="Held call"]';

const breakpoints: Feature = {
  title: (size) => `${size} breakpoints`,
  usual: 20,
  async prepare(start, size) {
    const entries = { 'agents/asking': { command: programCommand('asking-agent') } };
    const { api, cli, ended } = await start({ entries });
    const [last = '', ...others] = numbered('**/secret', size).map((glob) => `${glob}/*.env`);
    for (const path of others) await api('/breakpoints', { path });
    const work = { target: { name: 'asking' }, prompt: 'Go.' };
    return async (time) => {
      let id = '';
      await time('add one, REST', async () => {
        ({ id } = await api<{ id: string }>('/breakpoints', { path: last }));
      });
      await time('list, REST', () => holding(last, api('/breakpoints')));
      await time('list, CLI', () => holding(last, cli('breakpoints', 'list')));
      await time('a turn of 200 calls that hit none', async () =>
        holding('median=', ended(await api('/delegations', work))),
      );
      await time('remove one, CLI', () => cli('breakpoints', 'remove', id));
    };
  },
};

const steps: Feature = {
  title: (size) => `A step after ${size} calls`,
  usual: 15,
  async prepare(start, size) {
    const entries = { 'agents/coder': { command: scriptedAgentCommand, approval: 'full' } };
    const { api, cli, show, sees, press } = await start({ entries, window: true });
    await api('/breakpoints', { command: 'echo held0' });
    const writes = numbered('write note', size).map((write) => `${write} text`);
    const prompt = [...writes, ...numbered('shell echo held', 4)].join('\n');
    return async (time) => {
      const { id } = await api<SessionView>('/sessions', { agent: 'coder', prompt });
      const holds = (command: string): Promise<unknown> =>
        poll(
          () => api<SessionView>(`/sessions/${id}`),
          ({ state, held }) => state === 'paused' && held[0]?.call.command === command,
        );
      await holds('echo held0');
      await time('REST', () => api(`/sessions/${id}/step`, {}).then(() => holds('echo held1')));
      await time('CLI', () => cli('step', id).then(() => holds('echo held2')));
      await show(`sessions/${id}`, 'echo held2');
      const next = { text: 'echo held3', within: HELD_CALL };
      await time('window', () => Promise.all([sees(next), press('Step')]));
      await api(`/sessions/${id}/cancel`, {});
    };
  },
};

export const GATE: readonly Feature[] = [breakpoints, steps];
