import { Refusal } from '../base/refusal.ts';
import type { Brief, Target } from './delegation.ts';
import { nameOf } from './locate.ts';
import { runsSessions, type Member } from './member.ts';
import { isFull, matches, type Roster } from './roster.ts';
import type { Rules } from './rules.ts';

export interface Wanted {
  readonly namespace: string;
  readonly target: Target;
  readonly chain: readonly string[];
  readonly session?: string;
  readonly brief?: Brief;
}

/** A local agent starts a fresh session for each piece of work, so it is never its own ancestor. */
function canServe(member: Member, { target, chain, session, brief }: Wanted): boolean {
  if (!matches(member, target)) return false;
  if (brief?.confinement) return member.kind === 'local' && member.gate === 'every-call';
  if (runsSessions(member)) return true;
  if (session !== undefined || brief?.localOnly) return false;
  return !chain.includes(member.id) && (member.type === 'worker' || target.name !== undefined);
}

/** All that {@link select} reads of what is wanted, so two with the same lane get the same member. */
export function laneOf({ namespace, target, chain, session, brief }: Wanted): string {
  const bounds = [Boolean(brief?.confinement), Boolean(brief?.localOnly)];
  return JSON.stringify([namespace, target, chain, session, bounds]);
}

/**
 * The best match: by name the newest with room, by labels the least busy and then the newest.
 * A full member is returned only if every match is full.
 */
export function select(roster: Roster, wanted: Wanted, rules: Rules): Member | undefined {
  const { namespace, target } = wanted;
  const shortlist = roster.shortlist(namespace, target);
  let best: Member | undefined;
  for (let index = shortlist.length - 1; index >= 0; index--) {
    const member = shortlist[index];
    if (!member || !(rules.skipsIneligible ? canServe(member, wanted) : matches(member, target))) {
      continue;
    }
    if (!best || load(member) < load(best)) best = member;
    if (target.name === undefined ? load(best) === 0 : !isFull(best)) break;
  }
  return best;
}

export function requireTarget(roster: Roster, wanted: Wanted, rules: Rules): Member {
  const { namespace, target } = wanted;
  if ((target.name === undefined) === (target.labels === undefined)) {
    throw new Refusal('invalid', 'target needs exactly one of name and labels');
  }
  const member = select(roster, wanted, rules);
  if (!member) {
    const fit = wanted.brief?.confinement ? ' and has a gate that stops every call' : '';
    throw new Refusal('not-found', `no agent in ${namespace} matches ${nameOf(target)}${fit}`);
  }
  if (isFull(member) && (!rules.waits || member.capacity === 0)) {
    throw new Refusal('saturated', `every match for ${nameOf(target)} is at capacity`);
  }
  return member;
}

function load(member: Member): number {
  return isFull(member) ? Infinity : member.serving.size;
}
