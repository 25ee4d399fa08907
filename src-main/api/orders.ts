import { openapi } from '@orpc/openapi';
import { conditionSchema } from '../gate/breakpoint.ts';
import type { ApiParts } from './parts.ts';
import { byId, forOperator, found } from './procedure.ts';

export const breakpoints = {
  list: forOperator
    .meta(
      openapi({
        method: 'GET',
        path: '/breakpoints',
        summary: 'Where sessions pause by themselves',
      }),
    )
    .handler(({ context }) => ({ items: context.parts.orders.breakpoints })),

  create: forOperator
    .meta(
      openapi({
        method: 'POST',
        path: '/breakpoints',
        summary: 'Pause before the calls that match',
      }),
    )
    .input(conditionSchema)
    .handler(({ context: { parts }, input }) => {
      const { session } = input;
      if (session !== undefined) found(parts.sessions.get(session), `live session ${session}`);
      return parts.orders.addBreakpoint(parts.mask.data(input));
    }),

  remove: forOperator
    .meta(openapi({ method: 'DELETE', path: '/breakpoints/{id}', summary: 'Remove a breakpoint' }))
    .input(byId)
    .handler(({ context, input }) => remove(context.parts, input.id, 'breakpoint')),
};

export const grants = {
  list: forOperator
    .meta(openapi({ method: 'GET', path: '/grants', summary: 'What is always allowed' }))
    .handler(({ context }) => ({ items: context.parts.orders.grants })),

  remove: forOperator
    .meta(openapi({ method: 'DELETE', path: '/grants/{id}', summary: 'Ask about it again' }))
    .input(byId)
    .handler(({ context, input }) => remove(context.parts, input.id, 'grant')),
};

async function remove({ orders }: ApiParts, id: string, what: string): Promise<{ id: string }> {
  const removed = await orders.remove((order) => order.id === id);
  return found(removed ? { id } : undefined, `${what} ${id}`);
}
