import type { Clock } from '../base/clock.ts';
import type { Mask } from '../base/mask.ts';
import { Refusal } from '../base/refusal.ts';
import type { Call, Hold, Verdict } from '../gate/call.ts';
import { Gate } from '../gate/gate.ts';
import { rule, type Rights } from '../gate/rights.ts';
import type { Scribe } from './scribe.ts';
import { Stillness } from './stillness.ts';
import type { CallStatus } from './transcript.ts';

export interface Decision {
  readonly decision: 'allow' | 'deny';
  readonly note?: string;
  /** With `allow`: also step, if the session is paused. */
  readonly step?: boolean;
}

export interface CheckpointParts {
  readonly clock: Clock;
  readonly mask: Mask;
  readonly scribe: Scribe;
  readonly rights: Rights;
  readonly lookInBackground: () => Promise<string[]>;
  readonly changed: () => void;
}

/** One session's side of the gate: its calls, the person's controls, and the record of both. */
export class Checkpoint implements Disposable {
  readonly gate: Gate;
  readonly stillness: Stillness;
  /** The calls that ran. */
  calls = 0;
  /** The latest control was a step. */
  stepped = false;
  readonly #parts: CheckpointParts;
  /** The calls of this turn that the gate has seen or that were counted. */
  readonly #known = new Set<string>();
  #notes: string[] = [];

  constructor(parts: CheckpointParts) {
    this.#parts = parts;
    const changed = (): void => this.#changed();
    this.stillness = new Stillness(parts.clock, parts.lookInBackground, changed);
    this.gate = new Gate(parts.clock, { passed: ({ call }) => this.#count(call), changed });
  }

  async ask(delegation: string, call: Call, withdrawn?: AbortSignal): Promise<Verdict> {
    this.#known.add(call.id);
    this.stillness.callStopped(call.id);
    const ruling = rule(call, this.#parts.rights);
    if (ruling.decision === 'deny') {
      this.#parts.scribe.notice(`Refused ${call.title}: ${ruling.note}`);
      return ruling;
    }
    if (withdrawn?.aborted) return { decision: 'cancelled' };
    const withdraw = (): void => this.gate.withdraw(call.id);
    withdrawn?.addEventListener('abort', withdraw);
    const verdict = await this.gate.ask(
      delegation,
      this.#parts.mask.data(call),
      ruling.decision === 'ask',
    );
    withdrawn?.removeEventListener('abort', withdraw);
    return verdict;
  }

  /** Follows what the agent reports, which includes calls that it never asked about. */
  track(call: Call, status: CallStatus): void {
    if (status === 'pending') return;
    if (!this.#known.has(call.id) && (status === 'running' || status === 'completed')) {
      this.#count(call);
    }
    if (status !== 'running') this.stillness.callStopped(call.id);
    else if (!this.gate.holds.some((hold) => hold.call.id === call.id)) this.#markActing(call);
    this.#changed();
  }

  pause(): void {
    if (!this.gate.paused) this.#parts.scribe.notice('Pause asked for');
    this.stepped = false;
    this.gate.pause();
  }

  step(): void {
    this.stepped = true;
    this.gate.step();
  }

  resume(): void {
    if (this.gate.paused) this.#parts.scribe.notice('Resumed');
    this.gate.resume();
  }

  decide(hold: Hold, { decision, note = '', step = false }: Decision): void {
    const { title } = hold.call;
    if (decision === 'deny') {
      this.#parts.scribe.notice(note === '' ? `Denied ${title}` : `Denied ${title}: ${note}`);
      if (note !== '') this.#notes.push(`The person denied "${title}" and says: ${note}`);
      this.gate.deny(hold.id, note);
      return;
    }
    const steps = step && this.gate.paused;
    if (steps && this.gate.holds[0]?.id !== hold.id) {
      throw new Refusal(
        'conflict',
        'An earlier call is held, and a step would let that one through.',
      );
    }
    if (hold.needsApproval) this.#parts.scribe.notice(`Allowed ${title}`);
    if (steps) this.step();
    this.gate.approve(hold.id);
  }

  /** What the person wrote on denied calls. A permission answer has no room for it. */
  takeNotes(): string[] {
    const notes = this.#notes;
    this.#notes = [];
    return notes;
  }

  /** The agent has stopped talking: its turn is over, or it is gone. */
  settle(): void {
    this.#known.clear();
    this.stillness.allCallsStopped();
    this.gate.clear();
  }

  [Symbol.dispose](): void {
    this.gate.seal();
    this.stillness[Symbol.dispose]();
  }

  #count(call: Call): void {
    this.calls++;
    this.#known.add(call.id);
    this.#markActing(call);
  }

  #markActing(call: Call): void {
    if (call.kind !== 'think') this.stillness.callStarted(call.id);
  }

  #changed(): void {
    this.stillness.watch(this.gate.paused);
    if (this.stillness.background.length > 0) this.stepped = false;
    this.#parts.changed();
  }
}
