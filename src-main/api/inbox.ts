import { openapi } from '@orpc/openapi';
import { z } from 'zod';
import { REMEMBER } from '../sessions/checkpoint.ts';
import type { ApiParts } from './parts.ts';
import { byId, forOperator, found } from './procedure.ts';
import type { HeldCall, InboxItem, SessionView } from './views.ts';

const MAX_NOTE_CHARS = 10_000;

const list = forOperator
  .meta(
    openapi({
      method: 'GET',
      path: '/inbox',
      summary: 'All that waits for the person, oldest first',
    }),
  )
  .handler(({ context }): { items: InboxItem[] } => ({ items: inboxOf(context.parts) }));

const decide = forOperator
  .meta(
    openapi({
      method: 'POST',
      path: '/inbox/{id}',
      summary: 'Answer an item, or deny any held call',
    }),
  )
  .input(
    byId.extend({
      decision: z.enum(['allow', 'deny']),
      note: z.string().trim().max(MAX_NOTE_CHARS).optional(),
      step: z.boolean().optional(),
      remember: z.enum(REMEMBER).optional(),
    }),
  )
  .handler(async ({ context: { parts }, input: { id, ...answer } }) => {
    const hold = heldCallsOf(parts).find((held) => held.id === id);
    if (hold) await parts.sessions.get(hold.session)?.checkpoint.decide(hold, answer);
    else found((await parts.questions.answer(id, answer)) || undefined, `Inbox item ${id}`);
    return { id, decision: answer.decision };
  });

export const inbox = { list, decide };

export function inboxOf(parts: ApiParts): InboxItem[] {
  const calls = heldCallsOf(parts).filter((hold) => hold.needsApproval);
  return [...calls, ...parts.questions.list()].sort((a, b) => a.since - b.since);
}

function heldCallsOf({ sessions }: ApiParts): HeldCall[] {
  return sessions
    .all()
    .flatMap(({ id, agent, held }) => heldCallsIn({ id, agent: agent.name, held }));
}

export function heldCallsIn({
  id,
  agent,
  held,
}: Pick<SessionView, 'id' | 'agent' | 'held'>): HeldCall[] {
  return held.map((hold) => ({
    ...hold,
    kind: 'call',
    title: hold.call.title,
    session: id,
    agent,
  }));
}
