import { logicalId } from '../plane/identity.ts';
import type { Router } from '../plane/router.ts';
import { descendantsOf } from './family.ts';
import type { End, EndState } from './machine.ts';
import type { Session } from './session.ts';

/** Ends what cannot outlive a session: its queued turns, and all the work below it. */
export async function endDependants(
  router: Router,
  session: Session,
  state: EndState,
): Promise<void> {
  const self = { id: logicalId(session.agent) };
  // At a quit the router ends the turns, in a way that tells them from cancelled ones.
  const dropped = state === 'interrupted' ? [] : router.queued(session.id);
  for (const turn of dropped) router.cancel(turn, self, 'Its session ended.');

  const stopped = state === 'interrupted' || state === 'cancelled';
  const below = descendantsOf(session).map((child) => {
    const ownEnd = child.hasWork ? 'cancelled' : 'completed';
    return child.agent.guest
      ? child.ended
      : child.end(stopped ? state : ownEnd, 'Its parent ended.');
  });
  for (const work of router.below(session.id)) {
    // A local agent's session reports its own turn, once its processes are gone.
    if (work.member?.kind !== 'local') router.cancel(work, self, 'Its parent ended.');
  }
  await Promise.all(below);
}

/** When the work has ended by itself, its children run on, as they do under any outside agent. */
export async function dismissGuest(
  router: Router,
  session: Session,
  { state, report }: End,
): Promise<void> {
  const work = session.turn;
  if (!work || work.outcome || state === 'interrupted') return;
  const reason = report.error ?? '';
  if (state === 'cancelled') {
    router.cancel(work, { id: 'operator' }, reason);
  } else {
    router.report(work, report);
    work.member?.runtime.abort(work, reason);
  }
  await endDependants(router, session, state);
}
