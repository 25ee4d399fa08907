// Features that grow with what one session made.
import { execFile } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { SessionView } from '../../../src-main/api/views.ts';
import { scriptedAgentCommand } from '../../../tests/support/agents/index.ts';
import { programCommand } from '../../entries.ts';
import { holding, numbered, type Feature } from './feature.ts';

const AUTHOR = ['-c', 'user.name=Bench', '-c', 'user.email=bench@localhost'];
const SOURCE = numbered('export const line', 40).join('\n');

const transcript: Feature = {
  title: (size) => `A transcript of ${size} events`,
  usual: 190,
  async prepare(start, size) {
    const command = programCommand('talking-agent');
    const entries = { 'agents/talker': { command, approval: 'full' } };
    const { api, cli, ended, show, leave } = await start({ entries, window: true });
    const work = { target: { name: 'talker' }, prompt: String(size) };
    const { id, session = '' } = await ended(await api('/delegations', work));
    const [last, run] = [`Event ${size}.`, `/history/runs/${id}`];
    return async (time) => {
      await leave();
      await time('read, REST', () => holding(last, api(`/sessions/${session}/transcript`)));
      await time('read, CLI', () => holding(last, cli('logs', id)));
      await time('export, REST', () => holding(last, api(`${run}/export?format=json`)));
      await time('export, CLI', () => holding(last, cli('export', id)));
      await time('replay, REST', () => holding(last, api(run)));
      await time('replay, window', () => show(`history/${id}`, last));
    };
  },
};

const thread: Feature = {
  title: (size) => `A thread with ${size} changed files`,
  usual: 20,
  async prepare(start, size) {
    const entries = { 'agents/coder': { command: scriptedAgentCommand } };
    const { folder, api, cli, ended, show, leave, press } = await start({ entries, window: true });
    let edits = 0;
    const editAllIn = async (root: string): Promise<void> => {
      edits++;
      for (const file of numbered('file', size)) {
        await writeFile(join(root, file), `// Edit ${edits} of ${file}.\n${SOURCE}`);
      }
    };
    await editAllIn(folder);
    for (const args of [['init'], ['add', '.'], ['commit', '--no-gpg-sign', '-m', 'Begin']]) {
      await promisify(execFile)('git', [...AUTHOR, ...args], { cwd: folder });
    }
    const request = { agent: 'coder', prompt: 'say Done.', cwd: folder, thread: 'new' };
    const { id, delegation = '' } = await api<SessionView>('/sessions', request);
    await ended({ id: delegation });
    const { thread: own = '', cwd } = await api<SessionView>(`/sessions/${id}`);
    const [last, path, route] = [`file${size - 1}`, `/threads/${own}`, `sessions/review:${own}`];
    return async (time) => {
      await leave();
      await editAllIn(cwd);
      await time('changes, REST', () => holding(last, api(`${path}/changes`)));
      await time('merge, REST', () => holding(last, api(`${path}/merge`, {})));
      await editAllIn(cwd);
      await time('changes, CLI', () => holding(last, cli('threads', 'diff', own)));
      await time('merge, CLI', () => holding(last, cli('threads', 'merge', own)));
      await editAllIn(cwd);
      await time('changes, window', () => show(route, `Edit ${edits} of`));
      await time('merge, window', async () => {
        await press('Merge');
        await show(route, `Merged ${size} files`);
      });
    };
  },
};

export const CONTENT: readonly Feature[] = [transcript, thread];
