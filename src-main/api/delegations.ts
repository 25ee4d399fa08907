import { openapi } from '@orpc/openapi';
import { z } from 'zod';
import { Refusal } from '../base/refusal.ts';
import type { DelegationPage, StoredDelegation } from '../history/views.ts';
import { recordOf, type DelegationRecord, type DelegationRequest } from '../plane/delegation.ts';
import * as family from '../sessions/family.ts';
import type { Session } from '../sessions/session.ts';
import type { SessionView } from '../sessions/view.ts';
import { requestAgain } from './again.ts';
import { filterSchema } from './history-filter.ts';
import { CANCELLED, OPERATOR, type ApiParts } from './parts.ts';
import { byId, forOperator, found, pageLimit, promptText } from './procedure.ts';
import { control } from './sessions.ts';
import { placeOf, targetSchema } from './targets.ts';

const create = forOperator
  .meta(
    openapi({ method: 'POST', path: '/delegations', summary: 'Give work to any kind of agent' }),
  )
  .input(
    z.strictObject({
      target: targetSchema,
      prompt: promptText,
      namespace: z.string().optional(),
      paused: z.boolean().optional(),
    }),
  )
  .handler(({ context: { parts }, input: { prompt, paused, ...input } }) => {
    const { namespace, target, members } = placeOf(parts, input.target, input.namespace);
    const ungated = paused && members.find(({ gate }) => gate === 'none');
    if (ungated) {
      throw new Refusal('conflict', `${ungated.id} is behind no gate, so it cannot start paused.`);
    }
    const brief = paused ? { paused } : undefined;
    return start(parts, { initiator: OPERATOR, namespace, target, prompt, brief });
  });

const get = forOperator
  .meta(openapi({ method: 'GET', path: '/delegations/{id}', summary: 'One delegation' }))
  .input(byId)
  .handler(({ context, input }) => recordFor(context.parts, input.id));

const list = forOperator
  .meta(
    openapi({ method: 'GET', path: '/delegations', summary: 'Search delegations, newest first' }),
  )
  .input(
    filterSchema.extend({
      limit: pageLimit(),
      excerpts: z.union([z.boolean(), z.stringbool()]).optional(),
    }),
  )
  .handler(async ({ context, input }): Promise<DelegationPage> => {
    const items = await context.parts.history.delegations(input);
    return { items, next: items[input.limit - 1]?.id };
  });

const again = forOperator
  .meta(openapi({ method: 'POST', path: '/delegations/{id}/again', summary: 'Start it afresh' }))
  .input(
    z.strictObject({
      id: z.string(),
      prompt: promptText.optional(),
      target: targetSchema.optional(),
      cwd: z.string().optional(),
    }),
  )
  .handler(async ({ context: { parts }, input: { id, ...changes } }) =>
    start(parts, await requestAgain(parts, await recordFor(parts, id), changes)),
  );

const cancel = forOperator
  .meta(
    openapi({ method: 'POST', path: '/delegations/{id}/cancel', summary: 'Cancel a delegation' }),
  )
  .input(byId)
  .handler(async ({ context: { parts }, input: { id } }) => {
    const work = parts.router.get(id);
    const session =
      work?.status === 'running' && work.session ? parts.sessions.get(work.session) : undefined;
    if (session) await session.end('cancelled', CANCELLED);
    else if (work) parts.router.cancel(work, OPERATOR, CANCELLED);
    return recordFor(parts, id);
  });

const pause = forOperator
  .meta(openapi({ method: 'POST', path: '/delegations/{id}/pause', summary: 'Hold its next call' }))
  .input(byId)
  .handler(({ context, input }) => atGate(context.parts, input.id, family.pause));

const resume = forOperator
  .meta(openapi({ method: 'POST', path: '/delegations/{id}/resume', summary: 'Lift its pause' }))
  .input(byId)
  .handler(({ context, input }) => atGate(context.parts, input.id, family.resume));

const step = forOperator
  .meta(
    openapi({ method: 'POST', path: '/delegations/{id}/step', summary: 'Let one call through' }),
  )
  .input(byId)
  .handler(({ context, input }) => atGate(context.parts, input.id, family.step));

export const delegations = { create, get, list, again, pause, resume, step, cancel };

/** Controls the session that does the work, with its tree. */
async function atGate(
  parts: ApiParts,
  id: string,
  act: (session: Session, by: 'person') => void,
): Promise<SessionView> {
  const { status, session, to } = await recordFor(parts, id);
  if (status !== 'running') throw new Refusal('conflict', `The delegation is ${status}.`);
  if (session === undefined) {
    throw new Refusal('conflict', `${to} is behind no gate, so its work can only be cancelled.`);
  }
  return control(parts, session, (live) => act(live, 'person'));
}

async function start(parts: ApiParts, request: DelegationRequest): Promise<DelegationRecord> {
  const { work, stored } = parts.router.enqueue(request);
  await stored;
  return parts.mask.data(recordOf(work));
}

async function recordFor(
  { router, history, mask }: ApiParts,
  id: string,
): Promise<StoredDelegation> {
  const live = router.get(id);
  return live ? mask.data(recordOf(live)) : found(await history.delegation(id), `delegation ${id}`);
}
