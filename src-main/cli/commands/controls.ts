import type { Command } from 'commander';
import type { DelegationRecord, SessionView, Status } from '../../api/views.ts';
import { Refusal } from '../../base/refusal.ts';
import { describeState } from '../gate-words.ts';
import { delegationOf, delegationsWhere, findWork, sessionOf, type Work } from '../lookup.ts';
import { report, type Format } from '../output.ts';
import { command } from '../program.ts';
import { get, post, route } from '../request.ts';
import { bare, short } from '../words.ts';
import { describeStatus } from './overview.ts';

const ID = 'mjx3k2a100007';
const ONLY = ['--only', 'this session alone, and not the work below it'] as const;

type Verb = 'pause' | 'resume' | 'step' | 'cancel';

interface Options extends Format {
  readonly all?: boolean;
  readonly only?: boolean;
  readonly over?: boolean;
  readonly tree?: boolean;
}

export function addControlCommands(program: Command): void {
  const control = (verb: Verb, about: string, other: string): Command =>
    command(
      program,
      `${verb} ${verb === 'step' ? '<id>' : '[id]'}`,
      about,
      `${verb} ${ID}`,
      other,
    ).action((id: string | undefined, options: Options) => act(verb, id, options));

  control('pause', 'hold work before its next call', 'pause --all')
    .option('--all', 'every session, and those that start later')
    .option(...ONLY);
  control('resume', 'lift a pause, or bring back interrupted work', 'resume --all')
    .option('--all', 'every session')
    .option(...ONLY);
  control('step', 'let exactly one call through', `step ${ID} --over`).option(
    '--over',
    'if the call delegates, let that work run freely',
  );
  control('cancel', 'end work, and what it started', 'cancel --all')
    .option('--tree', 'the whole tree that it is in, from the root down')
    .option('--all', 'all work and every session');
}

async function act(verb: Verb, id: string | undefined, options: Options): Promise<void> {
  if ((id === undefined) !== (options.all === true)) {
    throw new Refusal('invalid', `${verb} takes either an id from \`flotilla ps\`, or --all.`);
  }
  if (id === undefined) {
    const status = await post<Status>(`/${verb}-all`);
    report(options, status, describeStatus(status));
    return;
  }
  const work = await findWork(id);
  const answer = options.tree ? await cancelTree(work) : await control(verb, work, options);
  const words =
    'state' in answer
      ? `${answer.agent} ${describeState(answer)}`
      : `${bare(answer.to)} ${answer.status}`;
  report(options, answer, `${short(work.delegation?.id ?? answer.id)} ${words}`);
}

function control(
  verb: Verb,
  work: Work,
  { only, over }: Options,
): Promise<SessionView | DelegationRecord> {
  const { delegation, session } = work;
  // A turn that has ended stands for its session, but never so as to cancel a later turn.
  const isOwn = session === undefined || delegation?.status === 'running' || verb === 'cancel';
  if (delegation && isOwn && !only && !over)
    return post(route`/delegations/${delegation.id}/${verb}`);
  return post(route`/sessions/${sessionOf(work)}/${verb}`, { over, scope: only && 'session' });
}

/** Cancelling the root is not enough, since what an agent began over the wire outlives it. */
async function cancelTree(work: Work): Promise<DelegationRecord> {
  const cancel = (id: string): Promise<DelegationRecord> => post(route`/delegations/${id}/cancel`);
  const { rootId } = await get<DelegationRecord>(route`/delegations/${await delegationOf(work)}`);
  const root = await cancel(rootId);
  for (const status of ['queued', 'running']) {
    for await (const { id } of delegationsWhere({ rootId, status })) await cancel(id);
  }
  return root;
}
