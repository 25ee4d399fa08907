import type { Hold } from '../gate/call.ts';
import type { Question } from '../gate/questions.ts';
import type { DelegationRecord } from '../plane/delegation.ts';
import type { Profile } from '../plane/member.ts';

export type { Call, CallKind, FileDiff, Hold } from '../gate/call.ts';
export type { Question } from '../gate/questions.ts';
export type * from '../history/views.ts';
export type { DelegationRecord, DelegationStatus } from '../plane/delegation.ts';
export type { Role } from '../plane/identity.ts';
export type { GateLevel } from '../plane/member.ts';
export type { CallStatus, PlanStep, Told, TranscriptEntry } from '../sessions/transcript.ts';
export type { Mode, SessionState, SessionView } from '../sessions/view.ts';

/** The fleet in one word. `paused` means that nothing is acting. */
export type Activity = 'idle' | 'working' | 'paused' | 'needs-you';

export type Listening =
  | { readonly ok: true; readonly port: number; readonly url: string }
  | {
      readonly ok: false;
      readonly port: number;
      readonly error: string;
      /** A port that was free a moment ago. */
      readonly freePort?: number;
    };

export interface Status {
  readonly version: string;
  readonly workspace: string;
  readonly listening: Listening;
  /** Without a keychain, keys and secrets last until Flotilla quits. */
  readonly keychain: { readonly available: boolean; readonly reason?: string };
  readonly activity: Activity;
  /** Pause all is on: new sessions start paused. */
  readonly pausedAll: boolean;
  /** Delegations that are queued or running. */
  readonly liveWork: number;
  /** Those of them that no gate can hold. */
  readonly ungatedWork: number;
  readonly demoRunning: boolean;
  /** Faults in the settings or in history that the person should know of. */
  readonly warnings: readonly string[];
}

export interface RosterRow extends Profile {
  /** `namespace/name`; replicas share it. */
  readonly id: string;
  /** Unique. */
  readonly arrival: number;
  readonly active: number;
}

export interface LobbyEvent {
  /** Unique and growing. */
  readonly seq: number;
  readonly at: number;
  readonly namespace: string;
  readonly type: 'joined' | 'left' | 'started' | 'ended' | 'refused';
  /** The agent that joined or left, or the initiator. */
  readonly from: string;
  readonly to?: string;
  readonly status?: DelegationRecord['status'];
  /** The start of the prompt, result or reason. */
  readonly detail?: string;
  readonly session?: string;
}

export interface Lobby {
  readonly roster: readonly RosterRow[];
  /** The oldest live delegations, with only the start of each prompt. */
  readonly delegations: readonly DelegationRecord[];
  /** How many are live in all. */
  readonly liveCount: number;
  /** Newest first. */
  readonly events: readonly LobbyEvent[];
}

export type InboxItem = HeldCall | Question;

export interface HeldCall extends Hold {
  readonly kind: 'call';
  readonly title: string;
  readonly session: string;
  readonly agent: string;
}

/** A part of the state that has changed and should be read again. */
export type Topic =
  | 'status'
  | 'lobby'
  | 'sessions'
  | 'inbox'
  | 'keys'
  | 'agents'
  | 'registries'
  | 'presets'
  | 'orders'
  | 'threads'
  | `transcript:${string}`;
