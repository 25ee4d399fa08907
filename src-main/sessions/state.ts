import type { Gate } from '../gate/gate.ts';
import type { Life } from './machine.ts';
import type { SessionState, SessionView } from './view.ts';

export interface Observation {
  readonly life: Life;
  readonly gate: Pick<Gate, 'paused' | 'hasStep' | 'holds'>;
  readonly waitsFor: SessionView['waitsFor'];
  /** No call is running, nothing is in the background, and nothing below it acts. */
  readonly still: boolean;
  /** A step was asked for, and is all that keeps it from being still. */
  readonly stepping: boolean;
}

/** In these states, nothing of a session acts until somebody or something wakes it. */
export const AT_REST: ReadonlySet<SessionState> = new Set(['idle', 'paused', 'waiting']);

/** The state to show. It follows from what was observed, never from what was asked for alone. */
export function stateOf({ life, gate, waitsFor, still, stepping }: Observation): SessionState {
  switch (life.phase) {
    case 'unstarted':
      if (gate.paused) return 'paused';
      return life.restorable ? 'idle' : 'starting';
    case 'starting':
    case 'recovering':
      return life.phase;
    case 'ending':
      return 'running';
    case 'ended':
      return life.end?.state ?? 'failed';
    case 'ready':
      break;
  }
  const { holds } = gate;
  const asks = (gate.paused ? holds.slice(0, 1) : holds).some((hold) => hold.needsApproval);
  if ((asks || waitsFor === 'limit') && (!gate.paused || gate.hasStep)) return 'waiting';
  if (!gate.paused) {
    if (waitsFor === 'rate-limit') return 'recovering';
    return life.inTurn ? 'running' : 'idle';
  }
  if (still && (holds.length > 0 || !life.inTurn || waitsFor !== undefined)) return 'paused';
  return stepping ? 'stepping' : 'pausing';
}
