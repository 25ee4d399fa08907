import { join } from 'node:path';
import type { Brief } from '../../plane/delegation.ts';
import { locate } from '../../plane/locate.ts';
import type { Member } from '../../plane/member.ts';
import { PATIENT_RULES } from '../../plane/rules.ts';
import { requireTarget } from '../../plane/selection.ts';
import { expandFolder, prepareFolder } from '../../sessions/folder.ts';
import { targetOf, type Job } from '../job.ts';
import { fill } from '../template.ts';
import { templateOf, type Channel } from './schema.ts';
import type { ChannelParts } from './source.ts';

export interface Plan {
  readonly brief: Brief;
  /** The agents that the entry's target names. */
  readonly members: readonly Member[];
}

/** How a channel's work would be done now. Refuses if no agent could do it that way. */
export async function planFor(parts: ChannelParts, channel: Channel): Promise<Plan> {
  const { roster, sessions, home } = parts;
  const { name, rights, source, workflow } = channel;
  const { namespace, target, members } = locate(roster, targetOf(channel));
  const named = target.name === undefined ? undefined : members[0];
  const typed = channel.cwd ?? (named && sessions.definitionOf(named)?.cwd);
  const folder = expandFolder(typed ?? join(home.scratch, `channel-${name}`));
  await prepareFolder(folder, home);
  const brief: Brief = {
    mode: source === 'telegram' && workflow === undefined ? 'session' : 'run',
    cwd: channel.cwd && folder,
    confinement: rights === 'unconfined' ? undefined : { folder, approval: rights },
  };
  requireTarget(roster, { namespace, target, chain: [], brief }, PATIENT_RULES);
  return { brief, members };
}

export function jobFor(channel: Channel, fields: Readonly<Record<string, string>>): Job {
  const { prompt, inputs, ...job } = templateOf(channel);
  const filled = (template: string): string => fill(template, (name) => fields[name] ?? '');
  const values = Object.entries(inputs ?? {}).map(
    ([name, value]) =>
      [name, typeof value === 'string' ? filled(value) : value.map(filled)] as const,
  );
  return { ...job, prompt: prompt && filled(prompt), inputs: Object.fromEntries(values) };
}
