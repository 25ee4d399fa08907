import { Refusal } from '../base/refusal.ts';
import type { Delegation } from '../plane/delegation.ts';
import { logicalId } from '../plane/identity.ts';
import type { Router } from '../plane/router.ts';
import type { Pauser } from './checkpoint.ts';
import type { End, EndState } from './machine.ts';
import type { Session } from './session.ts';
import { AT_REST } from './state.ts';

export const SCOPES = ['tree', 'session'] as const;
/** `tree` is a session and everything below it. */
export type Scope = (typeof SCOPES)[number];

function descendantsOf(session: Session): Session[] {
  // A guest's children may outlive it, so the line can lead through sessions that have ended.
  const isBelow = ({ parent }: Session): boolean =>
    parent !== undefined && (parent === session || isBelow(parent));
  return session.tree.sessions.filter(isBelow);
}

/** It is under way, and no gate can hold it. */
export function isUngated({ member, session }: Delegation): boolean {
  return member !== undefined && (session === undefined || member.gate === 'none');
}

/** Who acts below a session. That includes every agent that no gate can hold. */
export function actingBelow(router: Router, session: Session): string[] {
  const sessions = descendantsOf(session).filter((other) => !AT_REST.has(other.ownState));
  const ungated = router.below(session.id).filter(isUngated);
  return [
    ...sessions.map(({ agent }) => agent.name),
    ...ungated.map(({ member, to }) => member?.name ?? to),
  ];
}

/** Whether its turn stands still for the person: at its own gate, or at all those that it waits on. */
export function isHeld(session: Session): boolean {
  const stands = ({ ownState, waitsFor }: Session): boolean =>
    ownState === 'paused' || ownState === 'waiting' || waitsFor === 'initiator';
  if (stands(session)) return true;
  if (session.waitsFor !== 'children') return false;
  const below = descendantsOf(session);
  const works = (other: Session): boolean => other.ownState === 'running' && !other.waitsFor;
  return below.some(stands) && !below.some(works);
}

export function pause(session: Session, by: Pauser, scope: Scope = 'tree'): void {
  for (const { checkpoint } of within(session, scope)) checkpoint.pause(by, `pause-${scope}`);
}

export function resume(session: Session, by: Pauser, scope: Scope = 'tree'): void {
  requireRight(session, by);
  for (const { checkpoint } of within(session, scope)) checkpoint.resume(by);
}

/**
 * If the call delegates, its child starts paused; with `over`, the child runs freely. A step over
 * a delegation that is already under way lets that finish, and holds the call after it.
 */
export function step(session: Session, by: Pauser, over = session.agent.orchestrates): void {
  requireRight(session, by);
  if (!session.hasWork) throw new Refusal('conflict', 'The session has no turn to step through.');
  const { checkpoint } = session;
  if (
    over &&
    checkpoint.gate.paused &&
    checkpoint.gate.holds.length === 0 &&
    session.waitsFor === 'children'
  ) {
    checkpoint.control = 'step-over';
    for (const child of descendantsOf(session)) child.checkpoint.resume(by);
  } else {
    checkpoint.step(by, over ? 'step-over' : 'step-into');
  }
}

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

function within(session: Session, scope: Scope): Session[] {
  return scope === 'tree' ? [session, ...descendantsOf(session)] : [session];
}

function requireRight({ checkpoint }: Session, by: Pauser): void {
  if (by === 'agent' && checkpoint.pausedBy === 'person') {
    throw new Refusal('denied', 'The person paused it, and only they can let it go on.');
  }
}
