import type { RunStatus } from '../../src-main/api/rituals.ts';
import type { CallStatus, SessionState } from '../../src-main/api/views.ts';

export type State =
  SessionState | RunStatus | CallStatus | 'held' | 'ending' | 'stalled' | 'rate-limited';
export type Shape = 'dashed' | 'ring' | 'half' | 'bars' | 'alert' | 'tick' | 'cross' | 'slash';

/** Every state has a word and a shape, so that colour is never the only sign. */
export const STATES: Record<State, { readonly label: string; readonly shape: Shape }> = {
  starting: { label: 'Starting', shape: 'dashed' },
  queued: { label: 'Queued', shape: 'dashed' },
  pending: { label: 'Pending', shape: 'dashed' },
  recovering: { label: 'Recovering', shape: 'dashed' },
  'rate-limited': { label: 'Rate limited', shape: 'dashed' },
  idle: { label: 'Idle', shape: 'ring' },
  running: { label: 'Running', shape: 'half' },
  stepping: { label: 'Stepping', shape: 'half' },
  pausing: { label: 'Pausing', shape: 'half' },
  ending: { label: 'Ending', shape: 'half' },
  paused: { label: 'Paused', shape: 'bars' },
  held: { label: 'Held', shape: 'bars' },
  waiting: { label: 'Waiting for you', shape: 'alert' },
  stalled: { label: 'Stalled', shape: 'alert' },
  completed: { label: 'Completed', shape: 'tick' },
  failed: { label: 'Failed', shape: 'cross' },
  timeout: { label: 'Timed out', shape: 'cross' },
  target_disconnected: { label: 'Agent disconnected', shape: 'cross' },
  denied: { label: 'Denied', shape: 'slash' },
  cancelled: { label: 'Cancelled', shape: 'slash' },
  skipped: { label: 'Skipped', shape: 'slash' },
  missed: { label: 'Missed', shape: 'slash' },
  interrupted: { label: 'Interrupted', shape: 'slash' },
};

export function isUnfinished(call: CallStatus): boolean {
  return call === 'pending' || call === 'running';
}
