import type { Gate } from '../gate/gate.ts';
import type { Life } from './machine.ts';
import type { SessionState } from './view.ts';

export interface Observation {
  readonly life: Life;
  readonly gate: Pick<Gate, 'paused' | 'hasStep' | 'holds'>;
  /** No call is running, and a look since the last one found nothing in the background. */
  readonly still: boolean;
  /** The latest control was a step. */
  readonly stepped: boolean;
}

/** The state to show. It follows from what was observed, never from what was asked for alone. */
export function stateOf({ life, gate, still, stepped }: Observation): SessionState {
  switch (life.phase) {
    case 'unstarted':
      return gate.paused ? 'paused' : 'starting';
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
  if (!gate.paused) {
    if (holds.some((hold) => hold.needsApproval)) return 'waiting';
    return life.inTurn ? 'running' : 'idle';
  }
  if (gate.hasStep && holds[0]?.needsApproval) return 'waiting';
  if (still && (holds.length > 0 || !life.inTurn)) return 'paused';
  return stepped ? 'stepping' : 'pausing';
}
