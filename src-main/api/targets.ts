import { z } from 'zod';
import { Refusal } from '../base/refusal.ts';
import type { Target } from '../plane/delegation.ts';
import { LOCAL_NAMESPACE } from '../plane/identity.ts';
import type { Member } from '../plane/member.ts';
import { matches } from '../plane/roster.ts';
import type { LocalAgent } from '../sessions/agent.ts';
import type { ApiParts } from './parts.ts';

export const targetSchema = z
  .strictObject({
    name: z.string().optional(),
    labels: z.record(z.string(), z.string()).optional(),
  })
  .refine(({ name, labels }) => (name === undefined) !== (labels === undefined), {
    error: 'needs exactly one of name and labels',
  });

/**
 * The operator has no namespace and acts in its target's. A name may be `namespace/name`;
 * otherwise `local` wins, and a match in several other namespaces is ambiguous.
 */
export function locate(
  { roster, agents }: ApiParts,
  target: Target,
  namespace?: string,
): { namespace: string; target: Target; members: Member[] } {
  const places = (namespace === undefined ? roster.namespaces() : [namespace])
    .map((place) => {
      const within = target.name?.startsWith(`${place}/`)
        ? { name: target.name.slice(place.length + 1) }
        : target;
      const members = roster.shortlist(place, within).filter((member) => matches(member, within));
      return { namespace: place, target: within, members };
    })
    .filter(({ members }) => members.length > 0);

  const chosen =
    places.length === 1 ? places[0] : places.find((place) => place.namespace === LOCAL_NAMESPACE);
  if (chosen) return chosen;
  const wanted = target.name ?? JSON.stringify(target.labels);
  if (places.length > 1) {
    const names = places.map((place) => place.namespace).join(' and ');
    throw new Refusal('invalid', `${wanted} matches agents in ${names}. Name the namespace.`);
  }
  const fault = target.name === undefined ? undefined : agents.row(target.name)?.error;
  throw new Refusal('not-found', `No agent matches ${wanted}.${fault ? ` ${fault}` : ''}`);
}

export function localAgent(parts: ApiParts, target: Target, namespace?: string): LocalAgent {
  const { members } = locate(parts, target, namespace);
  const [definition] = members.flatMap((member) => parts.sessions.definitionOf(member) ?? []);
  if (definition) return definition;
  throw new Refusal('invalid', 'Only a local agent has sessions. Delegate to this one instead.');
}
