import { isDeepStrictEqual } from 'node:util';
import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import { z } from 'zod';
import type { Call } from '../../gate/call.ts';
import type { AgentUpdate } from '../../sessions/driver.ts';
import type { CallStatus } from '../../sessions/transcript.ts';
import { describeCall, outputIn, type CallContext } from './describe-call.ts';
import { withOverwrittenText } from './overwritten.ts';
import type { Dialect, ToolUse } from './presets/preset.ts';

const MAX_STREAMED_OUTPUT = 64 * 1024;

/** How Codex sends what a command prints. */
const streamed = z.object({ terminal_output_delta: z.object({ data: z.string() }) });

export type CallUpdate = Extract<AgentUpdate, { type: 'call' }>;

interface Tracked {
  call: Call;
  status: CallStatus;
  output?: string;
  /** It waits at the gate, so it is not acting whatever the agent says. */
  held: boolean;
  /** It has come to the gate. */
  asked?: boolean;
  /** The agent reports on it, and so can be expected to report its end. */
  announced: boolean;
  /** The vendor's name for its tool. */
  name?: string;
  /** A hook described it, and the agent's own looser words do not replace that. */
  hooked?: boolean;
  /** The gate let it through. */
  passed?: boolean;
  reported?: CallUpdate;
}

/** Joins all that an agent says of each tool call, and works out which calls may be acting. */
export class Calls {
  readonly #calls = new Map<string, Tracked>();
  /** How many calls the agent has made under each of its ids. Some use one id for all. */
  readonly #uses = new Map<string, number>();
  readonly #cwd: string;
  readonly #dialect: Dialect;
  readonly #report: (update: CallUpdate) => void;
  /** Set once the gate is known to be live: hears of a command or an edit that got past it. */
  onBypass?: (call: Call) => void;

  constructor(cwd: string, dialect: Dialect, report: (update: CallUpdate) => void) {
    this.#cwd = cwd;
    this.#dialect = dialect;
    this.#report = report;
  }

  /** An announcement describes its call in full, so nothing said before under that id counts. */
  announced(update: ToolCallUpdate): void {
    const known = this.#latest(update.toolCallId);
    const waits = (update.status ?? 'pending') === 'pending';
    // The id is being used again if its call is over, or has been to the gate and now waits anew.
    const another = known?.announced && (isOver(known) || (known.asked && waits));
    if (known?.announced && !another && !known.asked && !this.#dialect.hook) {
      known.call = blank(known.call);
    }
    this.updated(update, another);
  }

  updated(update: ToolCallUpdate, another = false): void {
    // An agent that asks announces each call first, so this is news of one from an earlier turn.
    const late = !this.#dialect.hook && !this.#latest(update.toolCallId);
    const tracked = this.#track(this.#underOwnId(update, another));
    tracked.announced = true;
    // Such an agent's "in progress" comes before its hook, so it means nothing until the gate has answered.
    const early = this.onBypass && this.#dialect.hook?.announcesEarly && !tracked.passed;
    const reported = early && update.status === 'in_progress' ? undefined : update.status;
    const status = nextStatus(tracked, reported);
    // Before a call runs, its content only describes it.
    if (status !== 'pending' && status !== 'denied') tracked.output = nextOutput(tracked, update);
    this.#set(tracked, status);
    const acts = reported === 'in_progress' || reported === 'completed';
    const { kind } = tracked.call;
    if (acts && !late && !tracked.passed && (kind === 'shell' || kind === 'edit'))
      this.onBypass?.(tracked.call);
  }

  /**
   * Notes a permission request. Each is a call of its own, so that no verdict answers two.
   * `passed` if the gate has already let the call through, at its hook.
   */
  requested(update: ToolCallUpdate): { id: string; passed: boolean } {
    const known = this.#latest(update.toolCallId);
    const own = this.#underOwnId(update, known && (known.asked ?? isOver(known)));
    const { hooked, passed } = this.#track(own);
    return { id: own.toolCallId, passed: hooked === true && passed === true };
  }

  hooked(id: string, { name, input }: ToolUse): Call {
    const call = describeCall(
      undefined,
      { toolCallId: id, rawInput: input },
      this.#contextFor(name),
    );
    const announced = this.#dialect.hook?.follows === true;
    this.#calls.set(id, { call, status: 'pending', held: false, announced, hooked: true });
    return call;
  }

  /** What the agent says under the new id is about the call that was held under the old one. */
  madeAgain(id: string, newId: string): void {
    const tracked = this.#calls.get(id);
    if (tracked) this.#calls.set(newId, tracked);
  }

  /** The call as the gate should see it. */
  async hold(id: string): Promise<Call> {
    // The end of an unannounced call is never reported. That the agent asks again is the only sign.
    for (const earlier of this.#calls.values()) {
      if (!earlier.announced && earlier.status === 'running') this.#set(earlier, 'completed');
    }
    const tracked = this.#track({ toolCallId: id });
    tracked.held = true;
    tracked.asked = true;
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
    tracked.passed = status === 'running';
    tracked.output = output ?? tracked.output;
    if (tracked.status === 'pending') this.#set(tracked, status);
  }

  /** It was allowed, but the agent never made it. */
  dropped(id: string): void {
    const tracked = this.#calls.get(id);
    if (!tracked) return;
    tracked.passed = false;
    this.#set(tracked, 'cancelled');
  }

  /** Forgets finished calls. Not done when a turn ends, since a late update may follow that. */
  turnStarted(): void {
    for (const [id, tracked] of this.#calls) if (isOver(tracked)) this.#calls.delete(id);
  }

  turnEnded(ending: 'completed' | 'cancelled'): void {
    for (const tracked of this.#calls.values()) {
      if (tracked.status === 'running') this.#set(tracked, ending);
      if (tracked.status === 'pending' && !tracked.held) this.#set(tracked, 'cancelled');
    }
  }

  #ownId(agentsId: string): string {
    const uses = this.#uses.get(agentsId) ?? 0;
    return uses > 1 ? `${agentsId}#${uses}` : agentsId;
  }

  #latest(agentsId: string): Tracked | undefined {
    return this.#calls.get(this.#ownId(agentsId));
  }

  /** With `another`, the update is about a new call, whatever its id. */
  #underOwnId(update: ToolCallUpdate, another = false): ToolCallUpdate {
    // A hook describes each call afresh, and goes by the agent's ids.
    if (this.#dialect.hook) return update;
    const { toolCallId } = update;
    const earlier = this.#latest(toolCallId);
    if (another || !earlier) this.#uses.set(toolCallId, (this.#uses.get(toolCallId) ?? 0) + 1);
    // Whatever the agent says from now on is about the new call.
    if (another && earlier) earlier.announced = false;
    return { ...update, toolCallId: this.#ownId(toolCallId) };
  }

  #track(update: ToolCallUpdate): Tracked {
    const known = this.#calls.get(update.toolCallId);
    if (known?.hooked) return known;
    const { name = known?.name, input = update.rawInput } = this.#dialect.identify?.(update) ?? {};
    const call = describeCall(known?.call, { ...update, rawInput: input }, this.#contextFor(name));
    const tracked: Tracked = known ?? { call, status: 'pending', held: false, announced: false };
    tracked.call = call;
    tracked.name = name;
    this.#calls.set(call.id, tracked);
    return tracked;
  }

  #contextFor(name?: string): CallContext {
    const { kinds, shell } = this.#dialect;
    return { cwd: this.#cwd, name, kind: kinds?.[name ?? ''], shell };
  }

  #set(tracked: Tracked, status: CallStatus): void {
    tracked.status = status;
    const update: CallUpdate = { type: 'call', call: tracked.call, status, output: tracked.output };
    if (isDeepStrictEqual(update, tracked.reported)) return;
    tracked.reported = update;
    this.#report(update);
  }
}

function isOver({ status }: Tracked): boolean {
  return status !== 'pending' && status !== 'running';
}

function blank({ id, title }: Call): Call {
  return { id, title, kind: 'other', paths: [], diffs: [] };
}

function nextOutput({ output }: Tracked, update: ToolCallUpdate): string | undefined {
  const more = streamed.safeParse(update._meta).data?.terminal_output_delta.data;
  if (more === undefined) return outputIn(update) ?? output;
  return `${output ?? ''}${more}`.slice(-MAX_STREAMED_OUTPUT);
}

function nextStatus({ status, held }: Tracked, reported: ToolCallUpdate['status']): CallStatus {
  if (reported === 'completed') return 'completed';
  if (reported === 'in_progress' && !held) return 'running';
  // To the agent, a call that was turned down has failed.
  if (reported === 'failed' && status !== 'denied' && status !== 'cancelled') return 'failed';
  return status;
}
