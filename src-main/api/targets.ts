import { z } from 'zod';
import { Refusal } from '../base/refusal.ts';
import type { Target } from '../plane/delegation.ts';
import { locate, type Place } from '../plane/locate.ts';
import { targetSchemaOf } from '../plane/target-schema.ts';
import type { LocalAgent } from '../sessions/agent.ts';
import type { ApiParts } from './parts.ts';

export const targetSchema = targetSchemaOf(z.string());

/** Where nothing matches, a fault in an entry of that name is the likely cause. */
export function placeOf(
  { roster, registries }: ApiParts,
  target: Target,
  namespace?: string,
): Place {
  try {
    return locate(roster, target, namespace);
  } catch (error) {
    const faults = registries.all().map(({ registry }) => registry.row(target.name ?? '')?.error);
    const fault = faults.find(Boolean);
    throw fault && error instanceof Refusal
      ? new Refusal(error.kind, `${error.message} ${fault}`)
      : error;
  }
}

export function localAgent(parts: ApiParts, target: Target, namespace?: string): LocalAgent {
  const { members } = placeOf(parts, target, namespace);
  const [definition] = members.flatMap((member) => parts.sessions.definitionOf(member) ?? []);
  if (definition) return definition;
  throw new Refusal('invalid', 'Only a local agent has sessions. Delegate to this one instead.');
}
