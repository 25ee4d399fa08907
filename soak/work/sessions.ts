import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { DelegationRecord, SessionView } from '../../src-main/api/views.ts';
import type { Marks } from '../checks/marks.ts';
import { rest, shrug } from '../http.ts';
import { eventually } from '../patience.ts';
import { demand } from '../report.ts';
import { CRAFTER, FAR_AGENT, PLAN_FILE } from '../workspace.ts';
import { DebuggedSession, isOver, type UnderWay } from './debugged-session.ts';
import type { Job, JobParts } from './job.ts';
import { endOf, insist, start } from './operator.ts';

/** How long a person looks at a held call, or lets the session run. */
const LONGEST_LOOK_MS = 400;
/** After these, the person lets it run to its end. */
const MOST_MOVES = 5;
const HOPELESS_MOVES = 500;

const ONE_AT_A_TIME: UnderWay = { pausing: 1, paused: 0, ended: 0 };
/** Each of a script's four calls may be in the background, or a parent beside three children. */
const SIDE_BY_SIDE: UnderWay = { ...ONE_AT_A_TIME, pausing: 4 };
/** Flotilla cannot take back a call that a shared server has: a killed agent's, or a cancelled one. */
const AT_A_SERVER: UnderWay = { pausing: 2, paused: 1, ended: 2 };
/** What runs elsewhere may be out of reach when its work ends. */
const ELSEWHERE: UnderWay = { ...ONE_AT_A_TIME, ended: 1 };

const PAUSED = { agent: 'planned', paused: true };

type Move = (view: SessionView) => Promise<void>;
type Script = (marks: Marks) => string[];

const times = (count: number, step: string): string[] => Array<string>(count).fill(step);
const shellCalls: Script = (marks) => times(4, marks.shellStep);

export const steppedSession: Job = async (parts) => {
  const session = await startLocal(parts, PAUSED, ONE_AT_A_TIME, shellCalls);
  return drive(parts, session, debugging(parts, session));
};

export const backgroundSession: Job = async (parts) => {
  const session = await startLocal(parts, PAUSED, SIDE_BY_SIDE, (marks) =>
    times(4, marks.backgroundStep),
  );
  return drive(parts, session, debugging(parts, session));
};

export const gatewaySession: Job = async (parts) => {
  const session = await startLocal(parts, PAUSED, AT_A_SERVER, (marks) =>
    times(12, marks.toolStep),
  );
  return drive(parts, session, debugging(parts, session));
};

export const sessionTree: Job = async (parts) => {
  const session = await startLocal(parts, PAUSED, SIDE_BY_SIDE, (marks) => {
    const prompt = ['write child.txt made', ...shellCalls(marks)].join('\n');
    const spawn = { target: { name: 'prompted' }, prompt };
    return ['write parent.txt made', `tool spawn_agent ${JSON.stringify(spawn)}`, marks.shellStep];
  });
  // A step that a waiting parent has not spent would outlast the pause that is observed.
  return drive(parts, session, debugging(parts, session, { steps: false }));
};

/** What it leaves running has left its process group, too. */
export const litteringSession: Job = async (parts) => {
  const session = await startLocal(parts, PAUSED, ONE_AT_A_TIME, (marks) => [
    'shell setsid sleep 3600 > /dev/null 2>&1 &',
    ...shellCalls(marks),
  ]);
  return drive(parts, session, () => session.resume());
};

export const askingSession: Job = async (parts) => {
  const how = { agent: 'careful', paused: false };
  const session = await startLocal(parts, how, ONE_AT_A_TIME, shellCalls);
  return drive(parts, session, async ({ held: [hold] }) => {
    if (hold) await session.decide(hold.id, parts.dice.pick(['allow', 'deny']));
  });
};

export const checkpointedWork: Job = (parts) =>
  debugElsewhere(parts, CRAFTER.name, (marks) => [marks.file]);

export const linkedWork: Job = (parts) =>
  debugElsewhere(parts, FAR_AGENT, (marks) => times(6, marks.shellStep));

/** Nothing is allowed yet, so it must start paused, or as an agent that asks. */
async function startLocal(
  { world, token }: JobParts,
  how: typeof PAUSED,
  underWay: UnderWay,
  script: Script,
): Promise<DebuggedSession> {
  const marks = world.newMarks(token);
  const cwd = world.newFolder(join('folders', token));
  writeFileSync(join(cwd, PLAN_FILE), script(marks).join('\n'));
  const life = await world.machine.life();
  const { id } = await rest<SessionView>(life, 'POST /sessions', { ...how, cwd, prompt: token });
  world.ledger.stored(`session ${id}`);
  return new DebuggedSession(world, id, marks, underWay);
}

/** Such work cannot start paused, and its session cannot be brought back after a restart. */
async function debugElsewhere(parts: JobParts, name: string, script: Script): Promise<string> {
  const { world, token } = parts;
  const marks = world.newMarks(token);
  marks.allow(Infinity, 'it has started');
  const order = { target: { name }, prompt: script(marks).join('\n') };
  const { id } = await start(world, 'POST /delegations', order);
  const work = await eventually(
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
  if (work.status === 'running' && work.session !== undefined) {
    const session = new DebuggedSession(world, work.session, marks, ELSEWHERE);
    await session.pause();
    await drive(parts, session, debugging(parts, session), { revives: false });
  }
  return (await endOf(world, id)).status;
}

function debugging(
  { dice, calm }: JobParts,
  session: DebuggedSession,
  { steps = true } = {},
): Move {
  let movesLeft = calm ? 2 : MOST_MOVES;
  return async () => {
    if (movesLeft-- <= 0) return session.resume();
    if (steps && (calm ? movesLeft > 0 : dice.pick([true, true, false]))) return session.step();
    await session.resume();
    await sleep(dice.below(LONGEST_LOOK_MS));
    await (calm || dice.below(MOST_MOVES) > 0 ? session.pause() : session.cancel());
  };
}

/** Makes a move each time that the session stands at its gate, until it has ended. */
async function drive(
  { dice }: JobParts,
  session: DebuggedSession,
  move: Move,
  { revives = true } = {},
): Promise<string> {
  for (let moves = 0; ; moves++) {
    const view = await session.standstill();
    demand(moves < HOPELESS_MOVES, 'one outcome', `A session never ends: ${JSON.stringify(view)}`);
    const interrupted = view.state === 'interrupted';
    if (isOver(view) || (interrupted && !revives)) return view.state;
    await sleep(dice.below(LONGEST_LOOK_MS));
    await (interrupted ? session.revive(view) : move(view));
  }
}
