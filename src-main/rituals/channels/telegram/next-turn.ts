import { isDeepStrictEqual } from 'node:util';
import type { EndedDelegation } from '../../../plane/delegation.ts';
import type { Dispatched, Job } from '../../job.ts';
import type { Plan } from '../plan.ts';
import type { ChannelParts } from '../source.ts';

/**
 * Makes the job the next turn of a chat's session, bringing that back if a restart interrupted it.
 * Resolves to nothing if the session is over, or if the entry now asks for other bounds or agents.
 */
export async function nextTurn(
  parts: ChannelParts,
  id: string,
  from: string,
  { prompt = '' }: Job,
  { brief, members }: Plan,
): Promise<Dispatched | undefined> {
  const { sessions, history, router } = parts;
  const live = sessions.get(id);
  const record = live?.view() ?? (await history.session(id));
  if (record?.mode !== 'session' || (live ? !live.open : record.state !== 'interrupted'))
    return undefined;
  const { namespace, agent: name } = record;
  const member = members.find((each) => each.namespace === namespace && each.name === name);
  const agent = member && sessions.definitionOf(member);
  const moved = brief.cwd !== undefined && brief.cwd !== record.cwd;
  if (!agent || moved || !isDeepStrictEqual(record.confinement, brief.confinement)) {
    if (live && !live.hasWork) await live.end('completed', '');
    return undefined;
  }
  if (!live) {
    await sessions.revive(
      agent,
      { ...record, lastSeq: await history.lastSeq(id) },
      { id: from },
      [],
    );
    parts.questions.withdraw(({ session, kind }) => session === id && kind === 'interrupted');
  }
  const ended = Promise.withResolvers<EndedDelegation>();
  const initiator = { id: from, ended: ended.resolve };
  const { work, stored } = router.enqueue({
    initiator,
    namespace,
    target: { name },
    prompt,
    brief,
    session: id,
  });
  await stored;
  return { work, ended: ended.promise };
}
