import { execFile } from 'node:child_process';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { SessionView } from '../../src-main/api/views.ts';
import { rest } from '../http.ts';
import { eventually } from '../patience.ts';
import { demand } from '../report.ts';
import { PLAN_FILE } from '../workspace.ts';
import { isOver } from './debugged-session.ts';
import type { Job } from './job.ts';
import { insist } from './operator.ts';

const MADE = 'made.txt';
const IDENTITY = ['-c', 'user.name=Person', '-c', 'user.email=person@example.com'];

/** An agent writes a file in a worktree of its own, which is then merged and removed. */
export const worktree: Job = async ({ world, token }) => {
  const { machine, ledger } = world;
  const cwd = world.newFolder(join('folders', token));
  await makeRepository(cwd, `write ${MADE} ${token}`);
  const order = { agent: 'planned', thread: 'new', cwd, prompt: token };
  const { id } = await rest<SessionView>(await machine.life(), 'POST /sessions', order);
  ledger.stored(`session ${id}`);
  const view = await eventually(
    'one outcome',
    () => `The session of ${token} has no outcome`,
    async () => {
      const now = await insist<SessionView>(world, `GET /sessions/${id}`);
      return (isOver(now) || now.state === 'interrupted') && now;
    },
  );
  demand((await madeIn(cwd)) === undefined, 'gate', `${token} wrote outside its worktree`);
  if (view.state !== 'completed') return view.state;

  // On a full disk, the agent's write may have failed.
  const made = await madeIn(view.cwd);
  const thread = `/threads/${String(view.thread)}`;
  await insist(world, `GET ${thread}`);
  await rest(await machine.life(), `POST ${thread}/merge`);
  demand((await madeIn(cwd)) === made, 'stored', `The merge into ${cwd} lost its work`);
  await rest(await machine.life(), `DELETE ${thread}`);
  demand((await madeIn(view.cwd)) === undefined, 'left behind', `${view.cwd} is still there`);
  return made === token ? 'completed' : 'failed';
};

function madeIn(folder: string): Promise<string | undefined> {
  return readFile(join(folder, MADE), 'utf8').catch(() => undefined);
}

async function makeRepository(cwd: string, plan: string): Promise<void> {
  const env = { PATH: process.env.PATH, HOME: cwd, GIT_CONFIG_NOSYSTEM: '1' };
  await writeFile(join(cwd, PLAN_FILE), plan);
  for (const command of [['init'], ['add', PLAN_FILE], ['commit', '-m', 'Plan']]) {
    await promisify(execFile)('git', [...IDENTITY, ...command], { cwd, env });
  }
}
