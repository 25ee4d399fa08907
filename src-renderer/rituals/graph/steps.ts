import type { StepAttempt, StepRecord } from '../../../src-main/api/rituals.ts';
import type { SessionView } from '../../../src-main/api/views.ts';
import { stateOf } from '../../sessions/attention.ts';
import { STATES, type Shape, type State } from '../../ui/states.ts';
import type { Sized } from './layout.ts';

const HEAD_HEIGHT = 50;
const ITEM_SIZE = 26;
const ITEMS_PER_ROW = 5;
/** More than these scroll. */
const ITEM_ROWS = 4;

/** A step looks like the first of these that one of its items does. */
const SHAPES_BY_URGENCY: readonly Shape[] = ['alert', 'half', 'bars', 'cross', 'slash', 'dashed'];

export interface StepView extends Sized {
  readonly target: string;
  readonly state: State;
  readonly items: readonly (StepAttempt & { readonly state: State })[];
}

/** To the record, held work is still running; its session knows better. */
export function observedState(
  { status, session }: { readonly status: State; readonly session?: string },
  sessions: readonly SessionView[],
): State {
  if (status !== 'running' && status !== 'queued') return status;
  const view = sessions.find(({ id }) => id === session);
  // Or a step would look pending again each time that an item starts.
  return view && view.state !== 'starting' ? stateOf(view) : status;
}

export function viewOf(step: StepRecord, sessions: readonly SessionView[]): StepView {
  const items = step.attempts.map((item) => ({ ...item, state: observedState(item, sessions) }));
  const [urgent] = SHAPES_BY_URGENCY.flatMap((shape) =>
    items.filter(({ state }) => STATES[state].shape === shape),
  );
  const rows = items.length > 1 ? Math.min(ITEM_ROWS, Math.ceil(items.length / ITEMS_PER_ROW)) : 0;
  return {
    ...step,
    items,
    state: urgent?.state ?? 'completed',
    height: HEAD_HEIGHT + rows * ITEM_SIZE,
  };
}
