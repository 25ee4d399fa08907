import { z } from 'zod';
import { exceedsBytes } from './truncate.ts';

/** Labels are copied into every roster row and event, so they are kept small. */
const MAX_LABELS = 128;
const MAX_LABEL_BYTES = 1024;

/** Labels whose values `value` reads. They are judged first, as zod drops `__proto__` unseen. */
export function labelsOf<Input>(
  value: z.ZodType<string, Input>,
): z.ZodType<Record<string, string>, Record<string, Input>> {
  const judged = (given: Record<string, Input>, context: z.RefinementCtx): unknown => {
    const fault = faultIn(given);
    if (fault !== undefined) context.addIssue(fault);
    return given;
  };
  return z.preprocess(judged, z.record(z.string(), value));
}

function faultIn(given: unknown): string | undefined {
  if (typeof given !== 'object' || given === null) return undefined;
  if (Object.hasOwn(given, '__proto__')) return '__proto__ cannot be a label';
  const pairs = Object.entries(given);
  if (pairs.length > MAX_LABELS) return `over ${MAX_LABELS} labels`;
  // A strict JSON reader would refuse every roster that had it.
  if (pairs.some(([key]) => !key.isWellFormed())) return 'a key holds half a surrogate pair';
  const isLong = (part: unknown): boolean =>
    typeof part === 'string' && exceedsBytes(part, MAX_LABEL_BYTES);
  return pairs.some((pair) => pair.some(isLong)) ? `over ${MAX_LABEL_BYTES} bytes` : undefined;
}
