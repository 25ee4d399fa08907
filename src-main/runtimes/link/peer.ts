import { isDeepStrictEqual } from 'node:util';
import type { Delegation } from '../../plane/delegation.ts';
import { LOCAL_NAMESPACE, logicalId } from '../../plane/identity.ts';
import type { LeaveReason, Member, Profile, Runtime } from '../../plane/member.ts';
import type { Destination, Errand } from './errand.ts';
import type { Station } from './exchange.ts';
import { at } from './lineage.ts';
import type { Here, AgentOffer } from './messages.ts';
import type { OfferParts } from './offers.ts';

export interface PeerParts extends OfferParts {
  readonly share: () => readonly string[];
  readonly send: (work: Delegation, to: Omit<Destination, 'exchange'>) => Errand;
}

interface Enlisted {
  readonly member: Member;
  offer: AgentOffer;
}

/** Another machine, whose agents are on the roster for as long as it is heard. */
export class Peer implements Runtime {
  readonly needsDeadline = false;
  readonly #parts: PeerParts;
  readonly #machine: string;
  readonly #enlisted = new Map<string, Enlisted>();
  readonly #errands = new WeakMap<Delegation, Errand>();
  #here: Here;

  constructor(parts: PeerParts, machine: string, here: Here) {
    this.#parts = parts;
    this.#machine = machine;
    this.#here = here;
  }

  get station(): Station {
    const { instance, leaseSecs } = this.#here;
    return { machine: this.#machine, instance, leaseSecs };
  }

  /** Why some of its agents are not on the roster. */
  get problem(): string | undefined {
    const { namespace } = this.#here.offers.find((offer) => !this.#agrees(offer)) ?? {};
    const where = `on only one of this machine and ${this.#machine}`;
    return namespace && `${namespace} is metadata_only ${where}, so no work in it crosses.`;
  }

  /** Brings the roster in step with what it offers, and with this machine's settings. */
  follow(here = this.#here): void {
    const { roster } = this.#parts;
    this.#here = here;
    const offers = here.offers.filter((offer) => this.#agrees(offer));
    const wanted = new Map(offers.map((offer) => [logicalId(this.#profileOf(offer)), offer]));
    for (const id of this.#enlisted.keys()) if (!wanted.has(id)) this.#remove(id, 'disconnect');
    for (const [id, offer] of wanted) {
      const [enlisted, profile] = [this.#enlisted.get(id), this.#profileOf(offer)];
      if (!enlisted) {
        this.#enlisted.set(id, { offer, member: roster.join(profile, this) });
        continue;
      }
      const { member } = enlisted;
      enlisted.offer = offer;
      if (!isDeepStrictEqual({ ...member, ...profile }, member)) roster.update(member, profile);
    }
  }

  /** Work in flight has a lease of its own, and goes on. */
  leave(reason: LeaveReason): void {
    for (const id of this.#enlisted.keys()) this.#remove(id, reason);
  }

  start(work: Delegation): boolean {
    const enlisted = this.#enlisted.get(work.to);
    if (enlisted)
      this.#errands.set(work, this.#parts.send(work, { ...enlisted, station: this.station }));
    return enlisted !== undefined;
  }

  abort(work: Delegation, reason: string): void {
    this.#errands.get(work)?.abort(reason);
  }

  /** Otherwise one of the two machines would store and show what the other promised not to. */
  #agrees({ namespace, metadataOnly }: AgentOffer): boolean {
    return this.#parts.policy().namespace(namespace).metadataOnly === metadataOnly;
  }

  #profileOf(offer: AgentOffer): Profile {
    const { namespace, type, farKind, capacity, gate, description } = offer;
    // No machine can draw a namespace's work to itself by copying the labels of its agents.
    const byLabel = namespace === LOCAL_NAMESPACE || this.#parts.share().includes(namespace);
    return {
      namespace,
      name: at(offer.name, this.#machine),
      type,
      kind: 'linked',
      farKind,
      instanceId: this.#machine,
      labels: byLabel ? offer.labels : {},
      skills: byLabel ? offer.skills : undefined,
      capacity,
      gate,
      description,
    };
  }

  #remove(id: string, reason: LeaveReason): void {
    const enlisted = this.#enlisted.get(id);
    this.#enlisted.delete(id);
    if (enlisted) this.#parts.roster.remove(enlisted.member, reason);
  }
}
