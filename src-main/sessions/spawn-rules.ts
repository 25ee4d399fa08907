import { Refusal } from '../base/refusal.ts';
import type { Delegation, Target } from '../plane/delegation.ts';
import { runsSessions } from '../plane/member.ts';
import { matches } from '../plane/roster.ts';
import { namesAThread } from './binding.ts';
import type { Child } from './children.ts';
import type { SessionParts } from './parts.ts';
import type { Session } from './session.ts';

/** An agent may name only the threads that its own work has been in. */
export function checkThread(binding: string, children: readonly Child[], caller?: Session): void {
  if (!namesAThread(binding) || caller?.tree.threads.has(binding)) return;
  if (children.some(({ thread }) => thread?.id === binding)) return;
  const choices = 'auto, new, parent, or the thread of one of your outcomes';
  throw new Refusal('not-found', `thread must be ${choices}.`);
}

/** A follow-up is a delegation, but needs no new session. */
export function checkLimits(
  { router }: SessionParts,
  { tree, turn }: Session,
  children: readonly Child[],
  wanted: 'session' | 'follow-up' = 'session',
): void {
  const unborn = router.queued().filter((work) => work.brief?.caller?.tree === tree);
  const sessions = wanted === 'session' ? tree.sessions.length + unborn.length : 0;
  const fanOut = children.filter(({ work }) => work.parent === turn).length;
  if (tree.budget.admitsChild({ fanOut, sessions })) return;
  const next = 'The person has been asked; your next call waits for them.';
  throw new Refusal('saturated', `limits.${tree.budget.reached ?? ''} is reached. ${next}`);
}

/** Whether the work could go to an agent that no gate holds to its parent's rights. */
export function mayLeaveTheGate(
  { roster }: SessionParts,
  { agent }: Session,
  target: Target,
): boolean {
  return roster
    .shortlist(agent.namespace, target)
    .some((member) => !runsSessions(member) && matches(member, target));
}

/** Starts or cancels withheld work, as the person decides. */
export function askConsent(
  parts: SessionParts,
  { id, agent }: Session,
  work: Delegation,
): Disposable {
  const { router, questions, mask } = parts;
  return questions.ask(
    {
      kind: 'delegation',
      title: `${agent.name} wants to give work to ${work.to}, whose calls no gate can stop`,
      detail: mask.text(work.prompt),
      choices: { allow: 'Allow', deny: 'Deny' },
      session: id,
      agent: agent.name,
    },
    ({ decision, note = '' }) => {
      if (decision === 'allow') router.release(work);
      else router.cancel(work, { id: 'operator' }, `The delegation was denied. ${note}`.trim());
    },
    agent.approvalTimeoutSecs,
  );
}
