import { truncate } from '../../base/truncate.ts';
import type { Member } from '../../plane/member.ts';
import type { Policy } from '../../plane/policy.ts';
import type { Roster } from '../../plane/roster.ts';
import { MAX_DESCRIPTION_BYTES, MAX_OFFERS, offerSchema, type AgentOffer } from './messages.ts';

export interface OfferParts {
  readonly roster: Roster;
  readonly policy: () => Policy;
}

/** The agents of the shared namespaces. Replicas make one offer. */
export function agentOffersOf(
  { roster, policy }: OfferParts,
  share: readonly string[],
): AgentOffer[] {
  return [...new Set(share)].flatMap((namespace) => {
    const { metadataOnly } = policy().namespace(namespace);
    const byName = Map.groupBy(roster.members(namespace), ({ name }) => name);
    return [...byName.values()].flatMap((replicas) => offerOf(replicas, metadataOnly) ?? []);
  });
}

/** `share: [Local]` would otherwise share nothing, in silence. */
export function slipsIn({ roster }: OfferParts, share: readonly string[]): string[] {
  const known = roster.namespaces();
  return share.flatMap((typed) => {
    const meant = known.find((namespace) => namespace.toLowerCase() === typed.toLowerCase());
    if (meant === undefined || known.includes(typed)) return [];
    return `share: no agent is in ${typed}. Did you mean ${meant}?`;
  });
}

/** The first offers, as many as one message has room for. */
export function thatFit(offers: readonly AgentOffer[], bytes: number): AgentOffer[] {
  let room = bytes;
  return offers
    .slice(0, MAX_OFFERS)
    .filter((offer) => (room -= Buffer.byteLength(`${JSON.stringify(offer)},`)) >= 0);
}

/** The schema has no place for an observer or a linked agent, and drops all other fields. */
function offerOf(replicas: readonly Member[], metadataOnly: boolean): AgentOffer | undefined {
  const newest = replicas.at(-1);
  return offerSchema.safeParse({
    ...newest,
    farKind: newest?.kind,
    capacity: replicas.reduce((sum, { capacity }) => sum + capacity, 0),
    description: newest?.description && truncate(newest.description, MAX_DESCRIPTION_BYTES),
    metadataOnly,
  }).data;
}
