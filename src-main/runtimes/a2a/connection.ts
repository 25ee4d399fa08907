import { AgentCard } from '@a2a-js/sdk';
import {
  ClientFactory,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
  RestTransportFactory,
  type Client,
} from '@a2a-js/sdk/client';
import type { Clock } from '../../base/clock.ts';
import { newId } from '../../base/ids.ts';
import { messageOf, Refusal } from '../../base/refusal.ts';
import { excerpt } from '../../base/truncate.ts';
import type { EndpointAddress } from './address.ts';
import { checkOrigin, fetchFor } from './fetch.ts';

const MAX_CARD_BYTES = 1024 * 1024;
const MAX_RESPONSE_BYTES = 8 * 1024 * 1024;
const MAX_SKILLS = 500;
const REST = 'HTTP+JSON';
const BINDINGS = new Set(['JSONRPC', REST]);
/** Before 0.3, or after 1.x. The SDK would speak 1.0 to these. */
const FOREIGN_VERSION = /^(0\.[012]|[2-9])(\.|$)/;
/** Protocol 0.3 needs this on the resolver and on each transport. */
const legacyCompat = { enabled: true };

export interface EndpointConnection {
  readonly card: AgentCard;
  readonly client: Client;
  readonly streams: boolean;
  /** How long the card took to read. */
  readonly latencyMs: number;
}

/** Reads the card, and makes a client for it. Neither holds anything open. */
export async function connect(
  address: EndpointAddress,
  signal: AbortSignal,
  clock: Clock,
): Promise<EndpointConnection> {
  const began = clock.monotonic();
  const card = await readCard(address, signal);
  const latencyMs = Math.round(clock.monotonic() - began);
  if (card.skills.length > MAX_SKILLS) {
    throw new Refusal('saturated', `The card lists more than the limit of ${MAX_SKILLS} skills.`);
  }
  const options = { fetchImpl: fetchFor(address, MAX_RESPONSE_BYTES), legacyCompat };
  const factory = new ClientFactory({
    // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- the SDK declares these options as a class, but exports none
    transports: [new JsonRpcTransportFactory(options), new RestTransportFactory(options)],
    clientConfig: { polling: true },
  });
  const supportedInterfaces = usableInterfaces(card, address);
  const client = await factory.createFromAgentCard({ ...card, supportedInterfaces });
  // Here the SDK drops the `append` of a streamed chunk, so only the last chunk would be kept.
  const losesChunks = client.protocolVersion === '0.3' && client.transport.protocolName === REST;
  const streams = card.capabilities?.streaming === true && !losesChunks;
  return { card, client, streams, latencyMs };
}

/** A card is often public, so only a call shows that the service is up and takes the credential. */
export async function knock({ client }: EndpointConnection, signal: AbortSignal): Promise<void> {
  try {
    await client.getTask({ tenant: '', id: newId() }, { signal });
  } catch (error) {
    // Any other error is the agent's own word that it has no such task.
    if (error instanceof Refusal) throw error;
  }
}

async function readCard(address: EndpointAddress, signal: AbortSignal): Promise<AgentCard> {
  const fetchImpl = fetchFor(address, MAX_CARD_BYTES, signal);
  const resolver = new DefaultAgentCardResolver({ fetchImpl, legacyCompat });
  try {
    // The resolver passes on any JSON unchecked; this gives every field its type and default.
    return AgentCard.fromJSON(await resolver.resolve(address.url.href, ''));
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const cause = error instanceof SyntaxError ? 'it is not JSON' : messageOf(error);
    throw new Refusal('unavailable', `No agent card was found (${excerpt(cause)}). Check url.`);
  }
}

/** Those at the registered origin if there are any, since only they get the credential. */
function usableInterfaces(
  card: AgentCard,
  address: EndpointAddress,
): AgentCard['supportedInterfaces'] {
  const bound = card.supportedInterfaces.filter(
    ({ url, protocolBinding }) => URL.canParse(url) && BINDINGS.has(protocolBinding.toUpperCase()),
  );
  if (bound.length === 0) {
    throw new Refusal('unavailable', 'The card gives no JSON-RPC or HTTP+JSON address.');
  }
  const spoken = bound.filter(({ protocolVersion }) => !FOREIGN_VERSION.test(protocolVersion));
  if (spoken.length === 0) {
    const offered = excerpt(bound.map(({ protocolVersion }) => protocolVersion).join(', '));
    throw new Refusal(
      'unavailable',
      `The agent speaks A2A ${offered}; Flotilla speaks 1.0 and 0.3.`,
    );
  }
  const atHome = spoken.filter(({ url }) => new URL(url).origin === address.url.origin);
  if (atHome.length > 0) return atHome;
  for (const { url } of spoken) checkOrigin(address, new URL(url));
  return spoken;
}
