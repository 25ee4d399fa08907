import type { WorkStanding } from '../../../src-main/api/wiring.ts';
import { sessions } from '../../data/fleet.ts';
import { STATES } from '../../ui/states.ts';
import { observedState } from '../graph/steps.ts';

/** `held` work is live, but paused or waiting, so its wire does not move. */
export type Flow = 'idle' | 'held' | 'moving';

export function strongest(flows: readonly Flow[]): Flow {
  return (['moving', 'held'] as const).find((flow) => flows.includes(flow)) ?? 'idle';
}

/** Reactive. */
export function flowOf({ work }: { readonly work: readonly WorkStanding[] }): Flow {
  const shapes = work.map((one) => STATES[observedState(one, sessions.value?.items ?? [])].shape);
  return strongest(shapes.map((shape) => (shape === 'half' ? 'moving' : 'held')));
}
