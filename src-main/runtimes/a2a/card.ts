import type { AgentCard } from '@a2a-js/sdk';
import { excerpt } from '../../base/truncate.ts';
import type { Profile } from '../../plane/member.ts';
import type { Findings } from '../../registry/kind.ts';
import type { EndpointConnection } from './connection.ts';
import type { EndpointEntry } from './schema.ts';

/** Skills become labels, which every roster listing carries. */
const MAX_SKILL_ID_CHARS = 128;

/** A label has one value, so `skill` shows the first skill and `skills` lists them all. */
export function profileOf(entry: EndpointEntry, card: AgentCard): Profile {
  const ids = card.skills.map(({ id }) => id).filter((id) => id && id.length <= MAX_SKILL_ID_CHARS);
  const skills = [...new Set(ids)];
  const [skill] = skills;
  return {
    namespace: entry.namespace,
    name: entry.name,
    type: 'worker',
    kind: 'remote',
    instanceId: 'a2a',
    labels: { ...(skill && { skill, skills: skills.join(', ') }), ...entry.labels },
    skills,
    capacity: entry.maxTasks,
    gate: 'none',
    description: entry.description ?? excerpt(card.description),
  };
}

export function findingsOf({ card, client, streams }: EndpointConnection): Findings {
  const facts = Object.entries({
    Name: card.name,
    Description: card.description,
    Version: card.version,
    Protocol: `A2A ${client.protocolVersion} over ${client.transport.protocolName}`,
    Streaming: streams ? 'yes' : 'no',
  }).map(([label, value]) => ({ label, value }));
  const items = card.skills.map(({ id, name, description }) => ({ id, title: name, description }));
  return { facts, groups: [{ title: 'Skills', items }] };
}
