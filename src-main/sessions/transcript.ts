import type { Call, Verdict } from '../gate/call.ts';
import type { Ending } from '../plane/delegation.ts';

export type CallStatus = 'pending' | 'running' | 'completed' | 'failed' | 'denied' | 'cancelled';

/** What becomes of a call when the gate has answered. */
export const STATUS_AFTER = {
  allow: 'running',
  deny: 'denied',
  cancelled: 'cancelled',
} as const satisfies Record<Verdict['decision'], CallStatus>;

export interface PlanStep {
  readonly text: string;
  readonly status: 'pending' | 'in_progress' | 'completed';
}

/** What an agent says and does. */
export type AgentEvent =
  /** Continues the previous event if that is text of the same role. */
  | { readonly type: 'text'; readonly role: 'message' | 'thought'; readonly text: string }
  /** All that is known of a call by now, which replaces its earlier events. */
  | {
      readonly type: 'call';
      readonly call: Call;
      /** `running` from the moment that it may be acting until it is known to have finished. */
      readonly status: CallStatus;
      readonly output?: string;
    }
  | { readonly type: 'plan'; readonly steps: readonly PlanStep[] };

/** What Flotilla tells an agent: a child's message or outcome, or else a note. */
export interface Told {
  readonly from?: string;
  readonly status?: Ending;
  readonly text: string;
}

export type TranscriptEvent =
  | AgentEvent
  | {
      readonly type: 'prompt';
      readonly from: string;
      readonly text: string;
      /** In a prompt of Flotilla's own: what the text says, without the agent's handles. */
      readonly told?: readonly Told[];
    }
  /** A call has to wait at the gate. One that passes at once leaves no such event. */
  | { readonly type: 'held'; readonly call: Call; readonly needsApproval: boolean }
  /** A held call has left the gate. */
  | { readonly type: 'released'; readonly callId: string; readonly decision: Verdict['decision'] }
  /** Something that the person or Flotilla did, such as a pause or a denial. */
  | { readonly type: 'notice'; readonly text: string }
  | { readonly type: 'outcome'; readonly status: Ending; readonly error?: string };

export interface TranscriptEntry {
  readonly session: string;
  /** The turn; absent between turns. */
  readonly delegation?: string;
  /** Counts from 1 within the session. */
  readonly seq: number;
  readonly at: number;
  readonly event: TranscriptEvent;
}

declare module '../base/bus.ts' {
  interface Events {
    /** Known secrets are already masked. */
    'session.transcribed': { readonly namespace: string; readonly entry: TranscriptEntry };
  }
}
