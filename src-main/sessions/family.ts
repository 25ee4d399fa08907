import { Refusal } from '../base/refusal.ts';
import type { Delegation } from '../plane/delegation.ts';
import type { Router } from '../plane/router.ts';
import type { Pauser } from './checkpoint.ts';
import type { Session } from './session.ts';
import { AT_REST } from './state.ts';

export const SCOPES = ['tree', 'session'] as const;
/** `tree` is a session and everything below it. */
export type Scope = (typeof SCOPES)[number];

export function descendantsOf(session: Session): Session[] {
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

function within(session: Session, scope: Scope): Session[] {
  return scope === 'tree' ? [session, ...descendantsOf(session)] : [session];
}

function requireRight({ checkpoint }: Session, by: Pauser): void {
  if (by === 'agent' && checkpoint.pausedBy === 'person') {
    throw new Refusal('denied', 'The person paused it, and only they can let it go on.');
  }
}
