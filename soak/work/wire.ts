import type { DialIn, Frame } from '../../tests/support/dial-in.ts';
import type { Outcome } from '../checks/ledger.ts';
import { MANNERS } from '../conduct.ts';
import { Setback } from '../http.ts';
import { eventually, inTime } from '../patience.ts';
import { WORKER } from '../workspace.ts';
import { echoed, type Job, type JobParts } from './job.ts';

const DEADLINE_MS = 20_000;
const SILENT_DEADLINE_MS = 300;
const MOST_PADDING = 2000;
const CANCEL_ONE_IN = 8;

export const wireToWorker: Job = async (parts) => {
  const { dice, token, calm } = parts;
  const manner = calm ? 'echo' : dice.pick(['echo', 'echo', 'echo', ...MANNERS]);
  const prompt = `${manner} ${token} ${'x'.repeat(dice.below(MOST_PADDING))}`;
  const deadlineMs = manner === 'silent' ? SILENT_DEADLINE_MS : DEADLINE_MS;
  return echoed(await delegate(parts, WORKER.name, prompt, deadlineMs), token);
};

export const wireToSession: Job = async (parts) => {
  const marks = parts.world.newMarks(parts.token);
  marks.allow(1, 'its prompt has one call');
  return (await delegate(parts, 'prompted', marks.shellStep, DEADLINE_MS)).status;
};

async function delegate(
  { world, peers, dice, token, calm }: JobParts,
  name: string,
  prompt: string,
  deadlineMs: number,
): Promise<Outcome> {
  const absent = (): string => 'The primary cannot connect';
  const { client, life } = await eventually('keeps working', absent, () => peers.boss.line);
  const deadline = new Date(world.machine.now() + deadlineMs).toISOString();
  const work = { delegation_id: token, target: { name }, prompt, deadline };
  const cancels = !calm && dice.below(CANCEL_ONE_IN) === 0;
  const ended = outcomeOf(client, work, cancels).catch((error: unknown) => {
    throw error instanceof Setback ? error : new Setback('cut off', String(error));
  });
  const outcome = await inTime('one outcome', `${token} has no outcome`, ended);
  world.ledger.told(life, `alias ${token}`, outcome);
  return outcome;
}

async function outcomeOf(
  client: DialIn,
  work: { readonly delegation_id: string },
  cancels: boolean,
): Promise<Outcome> {
  const { error, result } = (await client.call('cp/delegate', work)) as Omit<Frame, 'result'> & {
    result: object;
  };
  if (error) throw new Setback('refused', error.message);
  if (cancels) {
    // Its outcome may have come just before the connection closed.
    const reply = await client
      .call('cp/cancel', { ...result, reason: 'Never mind' })
      .catch(() => undefined);
    if (reply && !reply.error) return { status: 'cancelled' };
  }
  const isOutcome = ({ method, params }: Frame): boolean =>
    method === 'cp/delegate_result' && (params as typeof work).delegation_id === work.delegation_id;
  return (await client.take(isOutcome)).params as Outcome;
}
