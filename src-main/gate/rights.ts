import { APPROVALS, type Approval, type Call } from './call.ts';
import type { Reach } from './reach.ts';

export type Ruling = 'allow' | 'ask' | 'deny';

/** What rights say of a call. `disposable`: its folder is a worktree that Flotilla made. */
export function rule(approval: Approval, { effect, inside }: Reach, disposable: boolean): Ruling {
  if (approval === 'full' || effect === 'none') return 'allow';
  if (effect === 'reads') return inside ? 'allow' : 'ask';
  if (approval === 'read-only') return 'deny';
  return effect === 'edits' && inside && (approval === 'edits' || disposable) ? 'allow' : 'ask';
}

export function lesserOf(one: Approval, other: Approval): Approval {
  return APPROVALS.indexOf(one) <= APPROVALS.indexOf(other) ? one : other;
}

/** What allowing a call for good covers, in words. Two calls with the same words are the same. */
export function grantFor(call: Call, { effect, inside, paths }: Reach): string {
  if (call.command !== undefined) return `Run ${call.command}`;
  if (effect === 'edits' && inside) return 'Edit files in its folder';
  if (effect !== 'anything' && paths.length > 0) {
    return `${effect === 'edits' ? 'Edit' : 'Read'} ${paths.join(', ')}`;
  }
  return `Use ${call.tool ?? [call.title, call.input].join(' ').trim()}`;
}
