import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { DelegationRecord } from '../../src-main/api/views.ts';
import { MANNERS } from '../conduct.ts';
import { rest, Setback, shrug } from '../http.ts';
import { eventually } from '../patience.ts';
import { demand, Violation } from '../report.ts';
import { WORKER } from '../workspace.ts';
import type { World } from '../world.ts';
import { echoed, type Job } from './job.ts';

export const restToWorker: Job = async ({ world, dice, token, calm }) => {
  const manner = calm ? 'echo' : dice.pick(MANNERS);
  const body = { target: { name: WORKER.name }, prompt: `${manner} ${token}` };
  const { id } = await start(world, 'POST /delegations', body);
  if (manner === 'silent') await insist(world, `POST /delegations/${id}/cancel`);
  return echoed(await endOf(world, id), token);
};

export const workflow: Job = async ({ world, token }) => {
  const marks = world.newMarks(token);
  marks.allow(1, 'its steps have one call');
  const inputs = { token, step: marks.shellStep };
  const { id } = await start(world, 'POST /workflows/relay/run', { inputs });
  return (await endOf(world, id)).status;
};

export const schedule: Job = async ({ world: { workshop } }) => {
  const before = workshop.ticks;
  const silent = (): string => 'The schedule for every second has not fired';
  await eventually('keeps working', silent, () => workshop.ticks > before);
  return 'completed';
};

/** A breakpoint is kept in Flotilla's state, and an entry in the workspace. */
export const settings: Job = async ({ world, token }) => {
  const { machine } = world;
  const { id } = await rest<{ id: string }>(await machine.life(), 'POST /breakpoints', {
    command: `never ${token}`,
  });
  const entry = { name: token, enabled: false, command: ['true'], description: token };
  const saved = await rest(await machine.life(), 'POST /agents', entry).catch(shrug);

  const { items } = await insist<{ items: { id: string }[] }>(world, 'GET /breakpoints');
  const kept = items.some((breakpoint) => breakpoint.id === id);
  demand(kept, 'stored', `The breakpoint of ${token} is lost`);
  const file = join(machine.home.workspace, 'agents', `${token}.yaml`);
  const text = await readFile(file, 'utf8').catch(() => '');
  demand(!saved || text.includes(`description: ${token}`), 'stored', `${file} is lost`);

  await rest(await machine.life(), `DELETE /breakpoints/${id}`);
  await rest(await machine.life(), `DELETE /agents/${token}`);
  return 'completed';
};

/** Asks again after a restart. It is about what Flotilla has promised to keep, so no is no answer. */
export function insist<Answer extends object>(world: World, route: string): Promise<Answer> {
  const ask = async (): Promise<Answer | undefined> => {
    const life = await world.machine.life();
    return rest<Answer>(life, route).catch((error: unknown) => {
      const denied = error instanceof Setback && error.kind === 'refused' && !life.doomed;
      if (denied) throw new Violation('stored', error.message);
      shrug(error);
      return undefined;
    });
  };
  return eventually('keeps working', () => `No answer to ${route}`, ask);
}

export async function start(world: World, route: string, body: object): Promise<DelegationRecord> {
  const work = await rest<DelegationRecord>(await world.machine.life(), route, body);
  world.ledger.stored(`alias ${work.alias}`);
  return work;
}

/** An ending is read from history, so it is stored by then. */
export async function endOf(world: World, id: string): Promise<DelegationRecord> {
  const work = await eventually(
    'one outcome',
    () => `${id} has no outcome`,
    async () => {
      const now = await insist<DelegationRecord>(world, `GET /delegations/${id}`);
      return now.endedAt !== undefined && now;
    },
  );
  world.ledger.stored(`alias ${work.alias}`, work);
  return work;
}
