import type { Item, Run } from '../../src-main/api/registry-views.ts';
import { STATES, type Shape, type State } from '../ui/states.ts';

interface Standing {
  readonly label: string;
  readonly shape: Shape;
}

const REACHABILITY: Record<Item['status']['reachability'], Standing> = {
  reachable: { label: 'Reachable', shape: 'tick' },
  unreachable: { label: 'Unreachable', shape: 'cross' },
  unknown: { label: 'Not tried yet', shape: 'dashed' },
};

/** What most needs saying about an entry. */
export function standingOf({ consent, error, state, status }: Item): Standing {
  if (consent === 'waiting') return { label: 'Needs consent', shape: 'alert' };
  if (consent === 'denied') return { label: 'Edit denied', shape: 'slash' };
  if (error) return { label: 'Broken file', shape: 'cross' };
  if (state === 'unapproved') return { label: 'Needs approval', shape: 'alert' };
  if (state === 'disabled') return { label: 'Disabled', shape: 'slash' };
  if (status.reachability === 'unknown' && status.runs.length > 0)
    return { label: 'In force', shape: 'ring' };
  return REACHABILITY[status.reachability];
}

export function outcomeOf({ status }: Run): Standing {
  return status in STATES ? STATES[status as State] : { label: status, shape: 'ring' };
}
