import { z } from 'zod';
import { REFERENCE } from './fields.ts';
import { Refusal } from './refusal.ts';

const RULE = 'must be an http or https address with no user name or password in it';

/** An entry's `url`. One with a reference in it can be judged only by {@link requireHttpUrl}. */
export const httpUrl = z
  .string()
  .trim()
  .refine((url) => url.includes(REFERENCE) || parse(url), RULE);

/** For an entry's `url` with its references filled in. */
export function requireHttpUrl(expanded: string): URL {
  const url = parse(expanded);
  if (url) return url;
  throw new Refusal('invalid', `url: ${RULE}`);
}

function parse(text: string): URL | undefined {
  const url = URL.parse(text);
  const fits = url && ['http:', 'https:'].includes(url.protocol) && !url.username && !url.password;
  return fits ? url : undefined;
}
