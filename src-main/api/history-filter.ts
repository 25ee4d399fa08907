import { z } from 'zod';
import { ENDINGS } from '../plane/delegation.ts';

const MAX_QUERY_CHARS = 1000;

const time = z
  .union([z.number(), z.string()])
  .transform((value) => (Number.isNaN(Number(value)) ? Date.parse(String(value)) : Number(value)))
  .refine(Number.isFinite, 'must be an ISO time, or milliseconds since the epoch');

/** A form sends a field that was left blank, which filters nothing. */
function unlessBlank<Output, Input>(
  schema: z.ZodType<Output, Input>,
): z.ZodOptional<z.ZodType<Output | undefined, Input | undefined>> {
  const filled = z.transform((value: Input | undefined) => (value === '' ? undefined : value));
  return filled.pipe(schema.optional()).optional();
}

/** Which delegations a list or an export takes. */
export const filterSchema = z.object({
  q: z
    .string()
    .transform((typed) => typed.slice(0, MAX_QUERY_CHARS))
    .optional(),
  agent: unlessBlank(z.string()),
  status: unlessBlank(z.enum(['queued', 'running', ...ENDINGS, 'interrupted'])),
  since: unlessBlank(time),
  until: unlessBlank(time),
  before: unlessBlank(z.string()),
  session: z.string().optional(),
  rootId: z.string().optional(),
});
