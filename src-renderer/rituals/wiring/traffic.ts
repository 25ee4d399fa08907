import type { DelegationRecord, SessionView } from '../../../src-main/api/views.ts';
import { STATES } from '../../ui/states.ts';
import { observedState } from '../graph/steps.ts';

/** `held` work is live, but paused or waiting, so its wire does not move. */
export type Flow = 'idle' | 'held' | 'moving';

export function strongest(flows: readonly Flow[]): Flow {
  return (['moving', 'held'] as const).find((flow) => flows.includes(flow)) ?? 'idle';
}

/** The live delegations, by who made them. */
export class Traffic {
  readonly #from: ReadonlyMap<string, readonly DelegationRecord[]>;
  readonly #sessions: readonly SessionView[];

  constructor(delegations: readonly DelegationRecord[], sessions: readonly SessionView[]) {
    this.#from = Map.groupBy(delegations, ({ from }) => from);
    this.#sessions = sessions;
  }

  flow(initiator: string, agents?: readonly string[]): Flow {
    const live = (this.#from.get(initiator) ?? []).filter(({ to }) => agents?.includes(to) ?? true);
    return strongest(
      live.map((work) =>
        STATES[observedState(work, this.#sessions)].shape === 'half' ? 'moving' : 'held',
      ),
    );
  }
}
