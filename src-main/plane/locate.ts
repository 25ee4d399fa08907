import { Refusal } from '../base/refusal.ts';
import type { Target } from './delegation.ts';
import { LOCAL_NAMESPACE } from './identity.ts';
import type { Member } from './member.ts';
import { matches, type Roster } from './roster.ts';

export interface Place {
  readonly namespace: string;
  readonly target: Target;
  readonly members: readonly Member[];
}

/**
 * The operator and rituals have no namespace, and act in their target's. A name may be
 * `namespace/name`; otherwise `local` wins, and a match in several other namespaces is ambiguous.
 */
export function locate(roster: Roster, target: Target, namespace?: string): Place {
  const places = placesOf(roster, target, namespace);
  const chosen =
    places.length === 1 ? places[0] : places.find((place) => place.namespace === LOCAL_NAMESPACE);
  if (chosen) return chosen;
  if (places.length === 0) throw new Refusal('not-found', `No agent matches ${nameOf(target)}.`);
  const names = places.map((place) => place.namespace).join(' and ');
  throw new Refusal('invalid', `${nameOf(target)} matches agents in ${names}. Name the namespace.`);
}

/** Each namespace in which something matches. */
export function placesOf(roster: Roster, target: Target, namespace?: string): Place[] {
  return (namespace === undefined ? roster.namespaces() : [namespace])
    .map((place) => {
      const within = target.name?.startsWith(`${place}/`)
        ? { name: target.name.slice(place.length + 1) }
        : target;
      const members = roster.shortlist(place, within).filter((member) => matches(member, within));
      return { namespace: place, target: within, members };
    })
    .filter(({ members }) => members.length > 0);
}

export function nameOf({ name, labels = {} }: Target): string {
  return (
    name ??
    Object.entries(labels)
      .map((pair) => pair.join(': '))
      .join(', ')
  );
}
