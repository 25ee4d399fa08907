import { z } from 'zod';
import type { ApiParts } from './parts.ts';
import { byId, forOperator, found } from './procedure.ts';
import type { InboxItem } from './views.ts';

const MAX_NOTE_CHARS = 10_000;

const list = forOperator
  .route({ method: 'GET', path: '/inbox', summary: 'All that waits for the person, oldest first' })
  .handler(({ context }): { items: InboxItem[] } => ({
    items: holdsOf(context.parts)
      .filter((hold) => hold.needsApproval)
      .sort((a, b) => a.since - b.since),
  }));

const decide = forOperator
  .route({ method: 'POST', path: '/inbox/{id}', summary: 'Allow or deny a held call' })
  .input(
    byId.extend({
      decision: z.enum(['allow', 'deny']),
      note: z.string().trim().max(MAX_NOTE_CHARS).optional(),
      step: z.boolean().optional(),
    }),
  )
  .handler(
    ({ context: { parts }, input: { id, ...decision } }): { id: string; decision: string } => {
      const hold = found(
        holdsOf(parts).find((held) => held.id === id),
        `held call ${id}`,
      );
      parts.sessions.get(hold.session)?.checkpoint.decide(hold, decision);
      return { id, decision: decision.decision };
    },
  );

export const inbox = { list, decide };

function holdsOf({ sessions }: ApiParts): InboxItem[] {
  return sessions
    .all()
    .flatMap(({ id, agent, checkpoint }) =>
      checkpoint.gate.holds.map((hold) => ({ ...hold, session: id, agent: agent.name })),
    );
}
