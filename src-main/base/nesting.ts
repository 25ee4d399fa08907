import { Refusal } from './refusal.ts';

/** Far more than any schema or tool needs, and far less than overflows the stack. */
const MAX_NESTING = 128;

/** For parsed JSON from outside, before anything walks it. `what` starts the message. */
export function requireShallow(value: unknown, what: string): void {
  if (fitsIn(value, MAX_NESTING)) return;
  throw new Refusal('invalid', `${what} is nested deeper than the limit of ${MAX_NESTING} levels.`);
}

function fitsIn(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return levels > 0 && Object.values(value).every((inner) => fitsIn(inner, levels - 1));
}
