import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { DelegationRecord, SessionView } from '../../src-main/api/views.ts';
import type { Marks } from '../checks/marks.ts';
import { rest, shrug } from '../http.ts';
import type { Life } from '../machine.ts';
import { eventually } from '../patience.ts';
import { modelPrompt } from '../services.ts';
import { CRAFTER, FAR_AGENT, MODEL_AGENT, PLAN_FILE } from '../workspace.ts';
import type { World } from '../world.ts';
import {
  AT_A_SERVER,
  DebuggedSession,
  ELSEWHERE,
  ONE_AT_A_TIME,
  SIDE_BY_SIDE,
  type UnderWay,
} from './debugged-session.ts';
import { insist, start } from './operator.ts';

/** A kind of work whose calls leave marks. */
export interface Subject {
  readonly agent: string;
  readonly underWay: UnderWay;
  readonly script: (marks: Marks) => string[];
}

const times = (count: number, step: string): string[] => Array<string>(count).fill(step);

export const SHELL: Subject = {
  agent: 'planned',
  underWay: ONE_AT_A_TIME,
  script: (marks) => times(4, marks.shellStep),
};

export const ASKING: Subject = { ...SHELL, agent: 'careful' };

export const BACKGROUND: Subject = {
  ...SHELL,
  underWay: SIDE_BY_SIDE,
  script: (marks) => times(4, marks.backgroundStep),
};

export const GATEWAY: Subject = {
  ...SHELL,
  underWay: AT_A_SERVER,
  script: (marks) => times(12, marks.toolStep),
};

export const TREE: Subject = {
  ...SHELL,
  underWay: SIDE_BY_SIDE,
  script: (marks) => {
    const prompt = ['write child.txt made', ...SHELL.script(marks)].join('\n');
    const spawn = { target: { name: 'prompted' }, prompt };
    return ['write parent.txt made', `tool spawn_agent ${JSON.stringify(spawn)}`, marks.shellStep];
  },
};

/** What it leaves running has left its process group, too. */
export const LITTERING: Subject = {
  ...SHELL,
  script: (marks) => ['shell setsid sleep 3600 > /dev/null 2>&1 &', ...SHELL.script(marks)],
};

export const MODEL: Subject = {
  agent: MODEL_AGENT,
  underWay: ELSEWHERE,
  script: (marks) => [modelPrompt(marks.file, 3)],
};

export const CHECKPOINTED: Subject = {
  agent: CRAFTER.name,
  underWay: ELSEWHERE,
  script: (marks) => [marks.file],
};

export const LINKED: Subject = {
  agent: FAR_AGENT,
  underWay: ELSEWHERE,
  script: (marks) => times(6, marks.shellStep),
};

/** Unless it is `free`, none of its calls is allowed yet, so something must hold it. */
export async function startLocal(
  world: World,
  life: Life,
  { agent, underWay, script }: Subject,
  { paused = false, free = false } = {},
): Promise<DebuggedSession> {
  const token = world.newToken();
  const marks = world.newMarks(token);
  if (free) marks.allow(Infinity, 'it has started');
  const cwd = world.newFolder(join('folders', token));
  const prompt = script(marks).join('\n');
  writeFileSync(join(cwd, PLAN_FILE), prompt);
  const { id } = await rest<SessionView>(life, 'POST /sessions', { agent, paused, cwd, prompt });
  world.ledger.stored(`session ${id}`);
  // A model agent's context is lost in a restart.
  return new DebuggedSession(world, id, marks, { underWay, revives: agent !== MODEL_AGENT });
}

/** Such work cannot start paused. It has no session to debug if it ends as soon as it starts. */
export async function startElsewhere(
  world: World,
  { agent, underWay, script }: Subject,
): Promise<{ id: string; session?: DebuggedSession }> {
  const marks = world.newMarks(world.newToken());
  marks.allow(Infinity, 'it has started');
  const order = { target: { name: agent }, prompt: script(marks).join('\n') };
  const { id } = await start(world, 'POST /delegations', order);
  const { status, session } = await eventually(
    'one outcome',
    () => `${id} does not start`,
    async () => {
      const life = await world.machine.life();
      const now = await insist<DelegationRecord>(world, `GET /delegations/${id}`);
      // Its session was not part of the acknowledgement, so a kill could still take it.
      const stored = (await world.ledger.settle().catch(shrug)) && !life.doomed;
      return stored && now.status !== 'queued' && now;
    },
  );
  if (status !== 'running' || session === undefined) return { id };
  return { id, session: new DebuggedSession(world, session, marks, { underWay, revives: false }) };
}
