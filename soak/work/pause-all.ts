import { setTimeout as sleep } from 'node:timers/promises';
import { Serial } from '../../src-main/base/serial.ts';
import { rest, shrug } from '../http.ts';
import type { DebuggedSession } from './debugged-session.ts';
import type { Job, JobParts } from './job.ts';
import { insist } from './operator.ts';
import { drive, LONGEST_LOOK_MS } from './sessions.ts';
import {
  BACKGROUND,
  CHECKPOINTED,
  GATEWAY,
  LINKED,
  MODEL,
  SHELL,
  startElsewhere,
  startLocal,
  TREE,
} from './subjects.ts';

/** Long enough that it may find an agent starting, in a call, or done. */
const LONGEST_RUN_MS = 1000;

/** A storm's last job overlaps the calm's first, and one's Resume all would lift the other's pause. */
const turns = new Serial();

export const pauseAll: Job = (parts) => turns.run(() => pauseAndResume(parts));

/** Pause all must hold sessions that run freely, and one that starts later. Nothing else holds them. */
async function pauseAndResume(parts: JobParts): Promise<string> {
  const { world, dice } = parts;
  const sessions = await startSome(parts);
  await sleep(dice.below(LONGEST_RUN_MS));

  // It is not kept over a restart, so the latecomer must go to the same process.
  const life = await world.machine.life();
  if (await rest(life, 'POST /pause-all').catch(shrug)) {
    for (const session of sessions) session.heldByPauseAll();
    const latecomer = await startLocal(world, life, dice.pick([SHELL, MODEL])).catch(shrug);
    if (latecomer) sessions.push(latecomer);
    const views = await Promise.all(sessions.map((session) => session.standstill()));
    const held = views.filter(({ state }) => state === 'paused');
    world.report.count('Evidence', 'sessions that Pause all held', held.length);
    await sleep(dice.below(LONGEST_LOOK_MS));
  }

  for (const session of sessions) session.release();
  await insist(world, 'POST /resume-all');
  const endings = await Promise.all(
    sessions.map((session) => drive(parts, session, () => session.resume())),
  );
  return endings.find((ending) => ending !== 'completed') ?? endings[0] ?? 'refused';
}

async function startSome({ world, dice }: JobParts): Promise<DebuggedSession[]> {
  const here = dice.pick([SHELL, BACKGROUND, GATEWAY, TREE]);
  const elsewhere = await startElsewhere(world, dice.pick([CHECKPOINTED, LINKED])).catch(shrug);
  const life = await world.machine.life();
  const local = await startLocal(world, life, here, { free: true }).catch(shrug);
  return [elsewhere?.session, local].filter((session) => session !== undefined);
}
