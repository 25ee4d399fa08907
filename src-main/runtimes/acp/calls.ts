import { isDeepStrictEqual } from 'node:util';
import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { Call } from '../../gate/call.ts';
import type { AgentUpdate } from '../../sessions/driver.ts';
import type { CallStatus } from '../../sessions/transcript.ts';
import { describeCall, outputIn } from './describe-call.ts';
import { withOverwrittenText } from './overwritten.ts';

export type CallUpdate = Extract<AgentUpdate, { type: 'call' }>;

interface Tracked {
  call: Call;
  status: CallStatus;
  output?: string;
  /** It waits at the gate, so it is not acting whatever the agent says. */
  held: boolean;
  /** The agent reports on it, and so can be expected to report its end. */
  announced: boolean;
  reported?: CallUpdate;
}

/** Joins all that an agent says of each tool call, and works out which calls may be acting. */
export class Calls {
  readonly #calls = new Map<string, Tracked>();
  readonly #cwd: string;
  readonly #report: (update: CallUpdate) => void;

  constructor(cwd: string, report: (update: CallUpdate) => void) {
    this.#cwd = cwd;
    this.#report = report;
  }

  updated(update: ToolCallUpdate): void {
    const tracked = this.#track(update);
    tracked.announced = true;
    const status = nextStatus(tracked, update.status);
    // Before a call runs, its content only describes it.
    if (status !== 'pending' && status !== 'denied')
      tracked.output = outputIn(update) ?? tracked.output;
    this.#set(tracked, status);
  }

  async asked(update: ToolCallUpdate): Promise<Call> {
    for (const earlier of this.#calls.values()) {
      if (!earlier.announced && earlier.status === 'running') this.#set(earlier, 'completed');
    }
    const tracked = this.#track(update);
    tracked.held = true;
    this.#set(tracked, 'pending');
    const diffs = await withOverwrittenText(tracked.call.diffs);
    tracked.call = { ...tracked.call, diffs };
    this.#set(tracked, tracked.status);
    return tracked.call;
  }

  answered(id: string, status: CallStatus, output?: string): void {
    const tracked = this.#calls.get(id);
    if (!tracked) return;
    tracked.held = false;
    tracked.output = output ?? tracked.output;
    if (tracked.status === 'pending') this.#set(tracked, status);
  }

  /** Forgets finished calls. Not done when a turn ends, since a late update may follow that. */
  turnStarted(): void {
    for (const [id, { status }] of this.#calls) {
      if (status !== 'pending' && status !== 'running') this.#calls.delete(id);
    }
  }

  turnEnded(ending: 'completed' | 'cancelled'): void {
    for (const tracked of this.#calls.values()) {
      if (tracked.status === 'running') this.#set(tracked, ending);
      if (tracked.status === 'pending' && !tracked.held) this.#set(tracked, 'cancelled');
    }
  }

  #track(update: ToolCallUpdate): Tracked {
    const known = this.#calls.get(update.toolCallId);
    const call = describeCall(known?.call, update, this.#cwd);
    const tracked = known ?? { call, status: 'pending', held: false, announced: false };
    tracked.call = call;
    this.#calls.set(call.id, tracked);
    return tracked;
  }

  #set(tracked: Tracked, status: CallStatus): void {
    tracked.status = status;
    const update: CallUpdate = { type: 'call', call: tracked.call, status, output: tracked.output };
    if (isDeepStrictEqual(update, tracked.reported)) return;
    tracked.reported = update;
    this.#report(update);
  }
}

function nextStatus({ status, held }: Tracked, reported: ToolCallUpdate['status']): CallStatus {
  if (reported === 'completed') return 'completed';
  if (reported === 'in_progress' && !held) return 'running';
  // To the agent, a call that was turned down has failed.
  if (reported === 'failed' && status !== 'denied' && status !== 'cancelled') return 'failed';
  return status;
}
