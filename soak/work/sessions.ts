import { setTimeout as sleep } from 'node:timers/promises';
import type { SessionView } from '../../src-main/api/views.ts';
import { demand } from '../report.ts';
import { isOver, type DebuggedSession } from './debugged-session.ts';
import type { Job, JobParts } from './job.ts';
import { endOf } from './operator.ts';
import { ASKING, LITTERING, startElsewhere, startLocal, type Subject } from './subjects.ts';

/** How long a person looks at a held call, or lets the session run. */
export const LONGEST_LOOK_MS = 400;
/** After these, the person lets it run to its end. */
const MOST_MOVES = 5;
const HOPELESS_MOVES = 500;

type Move = (view: SessionView) => Promise<void>;

export const debugLocal =
  (subject: Subject, { steps = true } = {}): Job =>
  async (parts) => {
    const { world } = parts;
    const session = await startLocal(world, await world.machine.life(), subject, { paused: true });
    return drive(parts, session, debugging(parts, session, { steps }));
  };

export const debugElsewhere =
  (subject: Subject): Job =>
  async (parts) => {
    const { id, session } = await startElsewhere(parts.world, subject);
    if (session) {
      await session.pause();
      await drive(parts, session, debugging(parts, session));
    }
    return (await endOf(parts.world, id)).status;
  };

export const litteringSession: Job = async (parts) => {
  const { world } = parts;
  const session = await startLocal(world, await world.machine.life(), LITTERING, { paused: true });
  return drive(parts, session, () => session.resume());
};

export const askingSession: Job = async (parts) => {
  const { world, dice } = parts;
  const session = await startLocal(world, await world.machine.life(), ASKING);
  return drive(parts, session, async ({ held: [hold] }) => {
    if (hold) await session.decide(hold.id, dice.pick(['allow', 'deny']));
  });
};

/** Makes a move each time that the session stands at its gate, until it has ended. */
export async function drive(
  { dice }: JobParts,
  session: DebuggedSession,
  move: Move,
): Promise<string> {
  for (let moves = 0; ; moves++) {
    const view = await session.standstill();
    demand(moves < HOPELESS_MOVES, 'one outcome', `A session never ends: ${JSON.stringify(view)}`);
    const interrupted = view.state === 'interrupted';
    if (isOver(view) || (interrupted && !session.revives)) return view.state;
    await sleep(dice.below(LONGEST_LOOK_MS));
    await (interrupted ? session.revive(view) : move(view));
  }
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
