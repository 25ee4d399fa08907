import { fitsInHeader } from '../../base/http-client.ts';
import { requireHttpUrl } from '../../base/http-url.ts';
import type { Mask } from '../../base/mask.ts';
import { Refusal } from '../../base/refusal.ts';
import type { EndpointEntry } from './schema.ts';

const API_KEY_HEADER = 'X-API-Key';
const CARD_PATH = '.well-known/agent-card.json';

/** Where an endpoint is, with the references in its entry filled in. */
export interface EndpointAddress {
  /** Its card. This is the one origin that gets the credential. */
  readonly url: URL;
  readonly credential?: { readonly header: string; readonly value: string };
  /** Whether a card or a redirect may lead to another origin. */
  readonly mayRoam: boolean;
}

export interface AddressParts {
  readonly expandFor: (entry: EndpointEntry, text: string) => string;
  readonly mask: Mask;
}

export function addressOf(entry: EndpointEntry, parts: AddressParts): EndpointAddress {
  const url = requireHttpUrl(parts.expandFor(entry, entry.url));
  if (!url.pathname.endsWith('.json')) url.pathname = url.pathname.replace(/\/?$/, `/${CARD_PATH}`);
  return { url, credential: credentialOf(entry, parts), mayRoam: entry.trust === 'trusted' };
}

function credentialOf(
  entry: EndpointEntry,
  { expandFor, mask }: AddressParts,
): EndpointAddress['credential'] {
  const { bearer, apiKey, header = API_KEY_HEADER } = entry.auth ?? {};
  const reference = bearer ?? apiKey;
  if (reference === undefined) return undefined;
  const value = expandFor(entry, reference).trim();
  // The mask knows the keychain's values, but not one that came from a variable.
  mask.add(value);
  if (value === '' || !fitsInHeader(value)) {
    throw new Refusal('invalid', `auth: ${reference} must be one line of ASCII text.`);
  }
  return bearer ? { header: 'Authorization', value: `Bearer ${value}` } : { header, value };
}
