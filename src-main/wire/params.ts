import { z } from 'zod';
import { labelsOf } from '../base/labels.ts';
import { exceedsBytes } from '../base/truncate.ts';
import { ENDINGS } from '../plane/delegation.ts';
import { ROLES } from '../plane/identity.ts';
import { CODES, isUnsigned, WireError } from './envelope.ts';

/** Ids are copied into every roster row and event, so they are kept small. */
const MAX_NAME_BYTES = 1024;

const u32 = z.uint32();
const u64 = z.custom<number>(isUnsigned, 'expected a whole number, 0 or more');
const shortText = z
  .string()
  .refine((text) => !exceedsBytes(text, MAX_NAME_BYTES), `over ${MAX_NAME_BYTES} bytes`);
const labels = labelsOf(z.string());

/** RFC 3339 also allows lower case, and a space in place of the `T`. */
const timestamp = z
  .string()
  .overwrite((text) => text.toUpperCase().replace(' ', 'T'))
  .regex(/T\d\d:\d\d:/, 'expected an RFC 3339 time')
  .check(z.iso.datetime({ offset: true, error: 'expected an RFC 3339 time with an offset' }));

export const registerParams = z.object({
  protocol_version: u32,
  namespace: z.string(),
  name: z.string(),
  type: z.enum(ROLES),
  instance_id: shortText,
  labels: labels.default({}),
  max_delegated_sessions: u32.default(1),
  // To the plain protocol this is an unknown param, which may not fail a registration.
  extensions: z.array(z.unknown()).optional().catch(undefined),
});

export const heartbeatParams = z.object({
  instance_id: z.string(),
  active_delegated_sessions: u32.optional(),
});

// Compiled, like `resultParams`, since every delegation is read with it.
export const delegateParams = z.compile(
  z.object({
    delegation_id: shortText,
    target: z.object({ name: shortText.nullish(), labels: labels.nullish() }),
    prompt: z.string(),
    deadline: timestamp,
    parent_delegation_id: shortText.nullish(),
    parent_admission: u64.nullish(),
  }),
);

export const reference = z.object({ delegation_id: z.string(), admission: u64 });
export type Reference = z.output<typeof reference>;

export const resultParams = z.compile(
  reference.extend({
    status: z.enum(ENDINGS),
    result: z.string().nullish(),
    error: z.string().nullish(),
  }),
);

export const cancelParams = reference.extend({ reason: z.string() });

export function parseParams<Params>(schema: z.ZodType<Params>, params: unknown): Params {
  const parsed = schema.safeParse(params);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const field = ['params', ...(issue?.path ?? [])].join('.');
  throw new WireError(CODES.invalidParams, `invalid params: ${issue?.message ?? ''} at ${field}`);
}
