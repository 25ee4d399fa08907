import { boundedResponse } from '../../base/bounded-response.ts';
import {
  MAX_REDIRECTS,
  REDIRECTS_THAT_KEEP_THE_METHOD,
  REFUSED_CREDENTIAL,
} from '../../base/http-client.ts';
import { messageOf, Refusal, rootCause } from '../../base/refusal.ts';
import type { EndpointAddress } from './address.ts';

const REDIRECTS = new Set([301, 302, 303, 307, 308]);
/** What a proxy or a busy server says of an outage that may pass. */
const OUTAGE = new Set([429, 502, 503, 504]);

/**
 * The only way to an endpoint. It follows redirects itself, so as to judge each hop's origin,
 * and fails with an `unreachable` refusal where another try might succeed.
 */
export function fetchFor(
  address: EndpointAddress,
  maxBytes: number,
  signal?: AbortSignal,
): typeof fetch {
  return async (input, init) => {
    let url = new URL(input instanceof Request ? input.url : input);
    for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
      const response = await fetchOnce(address, url, { ...init, signal: init?.signal ?? signal });
      const location = response.headers.get('location');
      const refusal = refusalIn(response, url, address);
      if (!refusal && !(REDIRECTS.has(response.status) && location)) {
        return boundedResponse(response, maxBytes, (error) => outage(url, error));
      }
      await response.body?.cancel();
      if (refusal) throw refusal;
      url = new URL(location ?? '', url);
      if (init?.method === 'POST' && !REDIRECTS_THAT_KEEP_THE_METHOD.has(response.status)) {
        throw new Refusal('unavailable', `The agent has moved to ${url.href}. Check url.`);
      }
    }
    throw new Refusal('unavailable', `${url.host} redirects more than ${MAX_REDIRECTS} times.`);
  };
}

export function isOutage(error: unknown): boolean {
  return error instanceof Refusal && error.kind === 'unreachable';
}

export function checkOrigin({ url: registered, mayRoam }: EndpointAddress, url: URL): void {
  if (mayRoam || url.origin === registered.origin) return;
  throw new Refusal(
    'denied',
    `The agent points to ${url.origin}, but only ${registered.origin} is approved. ` +
      'Register that address, or make the entry trusted.',
  );
}

async function fetchOnce(address: EndpointAddress, url: URL, init: RequestInit): Promise<Response> {
  checkOrigin(address, url);
  const { credential } = address;
  const headers = new Headers(init.headers);
  if (credential && url.origin === address.url.origin) {
    headers.set(credential.header, credential.value);
  }
  try {
    return await fetch(url, { ...init, headers, redirect: 'manual' });
  } catch (error) {
    throw outage(url, error);
  }
}

function refusalIn({ status }: Response, url: URL, address: EndpointAddress): Refusal | undefined {
  const answer = `${url.host} answered ${status}.`;
  if (OUTAGE.has(status)) return new Refusal('unreachable', answer);
  if (!REFUSED_CREDENTIAL.has(status)) return undefined;
  const { origin } = address.url;
  const advice = url.origin === origin ? 'Check auth.' : `A credential goes only to ${origin}.`;
  return new Refusal('denied', `${answer} ${advice}`);
}

function outage(url: URL, error: unknown): Refusal {
  const cause = messageOf(rootCause(error));
  return new Refusal('unreachable', `${url.host} cannot be reached (${cause}).`);
}
