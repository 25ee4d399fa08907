import { z } from 'zod';
import { STATUSES } from '../plane/delegation.ts';

const MAX_QUERY_CHARS = 1000;

/** A form sends a field that was left blank, which filters nothing. */
const blank = z.literal('').transform(() => undefined);

const time = z
  .union([z.number(), z.string()])
  .transform((value) => (value === '' ? undefined : timeOf(value)))
  .refine((value) => !Number.isNaN(value), 'must be an ISO time, or milliseconds since the epoch');

/** Which delegations a list or an export takes. */
export const filterSchema = z.object({
  q: z
    .string()
    .transform((typed) => typed.slice(0, MAX_QUERY_CHARS))
    .optional(),
  agent: blank.or(z.string()).optional(),
  status: z
    .enum([...STATUSES, ''])
    .transform((status) => status || undefined)
    .optional(),
  since: time.optional(),
  until: time.optional(),
  before: blank.or(z.string()).optional(),
  session: z.string().optional(),
  rootId: z.string().optional(),
  idPrefix: z.string().optional(),
});

function timeOf(value: number | string): number {
  return Number.isFinite(Number(value)) ? Number(value) : Date.parse(String(value));
}
