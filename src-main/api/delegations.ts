import { z } from 'zod';
import { recordOf, type DelegationRecord } from '../plane/delegation.ts';
import { CANCELLED, OPERATOR, type ApiParts } from './parts.ts';
import { byId, forOperator, found, promptText } from './procedure.ts';
import { placeOf, targetSchema } from './targets.ts';

const DEFAULT_PAGE = 50;
const MAX_PAGE = 1000;
const MAX_QUERY_CHARS = 1000;

const create = forOperator
  .route({ method: 'POST', path: '/delegations', summary: 'Give work to any kind of agent' })
  .input(
    z.strictObject({ target: targetSchema, prompt: promptText, namespace: z.string().optional() }),
  )
  .handler(async ({ context: { parts }, input }): Promise<DelegationRecord> => {
    const { namespace, target } = placeOf(parts, input.target, input.namespace);
    const request = { initiator: OPERATOR, namespace, target, prompt: input.prompt };
    const { work, stored } = parts.router.enqueue(request);
    await stored;
    return parts.mask.data(recordOf(work));
  });

const get = forOperator
  .route({ method: 'GET', path: '/delegations/{id}', summary: 'One delegation' })
  .input(byId)
  .handler(({ context, input }) => recordFor(context.parts, input.id));

const list = forOperator
  .route({ method: 'GET', path: '/delegations', summary: 'Search delegations, newest first' })
  .input(
    z.object({
      q: z.string().max(MAX_QUERY_CHARS).optional(),
      limit: z.coerce.number<number>().int().min(1).max(MAX_PAGE).default(DEFAULT_PAGE),
      before: z.string().optional(),
      session: z.string().optional(),
      rootId: z.string().optional(),
    }),
  )
  .handler(async ({ context, input }) => ({
    items: await context.parts.history.delegations(input),
  }));

const cancel = forOperator
  .route({ method: 'POST', path: '/delegations/{id}/cancel', summary: 'Cancel a delegation' })
  .input(byId)
  .handler(async ({ context: { parts }, input: { id } }) => {
    const work = parts.router.get(id);
    const session =
      work?.status === 'running' && work.session ? parts.sessions.get(work.session) : undefined;
    if (session) await session.end('cancelled', CANCELLED);
    else if (work) parts.router.cancel(work, OPERATOR, CANCELLED);
    return recordFor(parts, id);
  });

export const delegations = { create, get, list, cancel };

async function recordFor(
  { router, history, mask }: ApiParts,
  id: string,
): Promise<DelegationRecord> {
  const live = router.get(id);
  return live ? mask.data(recordOf(live)) : found(await history.delegation(id), `delegation ${id}`);
}
