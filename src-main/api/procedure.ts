import { ORPCError, os, ValidationError } from '@orpc/server';
import { z } from 'zod';
import { Refusal, type RefusalKind } from '../base/refusal.ts';
import type { ApiParts } from './parts.ts';

export type Caller =
  { readonly kind: 'operator' } | { readonly kind: 'observer'; readonly namespace: string };

const ERROR_CODES = {
  invalid: 'BAD_REQUEST',
  'not-found': 'NOT_FOUND',
  denied: 'FORBIDDEN',
  conflict: 'CONFLICT',
  saturated: 'TOO_MANY_REQUESTS',
  unreachable: 'BAD_GATEWAY',
  unavailable: 'SERVICE_UNAVAILABLE',
} as const satisfies Record<RefusalKind, string>;

/** An observer sees its own namespace, and the operator all. */
export function sees(caller: Caller, namespace: string): boolean {
  return caller.kind === 'operator' || caller.namespace === namespace;
}

export interface ApiContext {
  readonly caller: Caller;
  readonly parts: ApiParts;
}

/** The start of a procedure that observers may call too. */
export const forAnyCaller = os.$context<ApiContext>().use(async ({ next }) => {
  try {
    return await next();
  } catch (error) {
    throw explained(error);
  }
});

/** The start of every other procedure. */
export const forOperator = forAnyCaller.use(({ context, next }) => {
  if (context.caller.kind === 'operator') return next();
  throw new Refusal('denied', "An observer's key reads its namespace's lobby, and nothing else.");
});

export const byId = z.object({ id: z.string() });
export const byName = z.object({ name: z.string() });
export const promptText = z.string().regex(/\S/, 'must not be blank');

const USUAL_PAGE = 50;
const MAX_PAGE = 1000;

/** How many items a list gives. In a query it arrives as text. */
export function pageLimit(usual = USUAL_PAGE): z.ZodDefault<z.ZodCoercedNumber<number>> {
  return z.coerce.number<number>().int().min(1).max(MAX_PAGE).default(usual);
}

export function found<Thing>(thing: Thing | undefined, description: string): Thing {
  if (thing === undefined) throw new Refusal('not-found', `There is no ${description}.`);
  return thing;
}

function explained(error: unknown): unknown {
  if (error instanceof Refusal) {
    return new ORPCError(ERROR_CODES[error.kind], { message: error.message });
  }
  if (error instanceof ORPCError && error.cause instanceof ValidationError) {
    const faults = error.cause.issues.map(({ path = [], message }) => {
      const keys = path.map((part) => String(typeof part === 'object' ? part.key : part));
      return keys.length > 0 ? `${keys.join('.')}: ${message}` : message;
    });
    return new ORPCError('BAD_REQUEST', { message: faults.join('; ') });
  }
  return error;
}
