import { Refusal } from '../base/refusal.ts';
import type { Call, Hold, Verdict } from '../gate/call.ts';
import { Gate } from '../gate/gate.ts';
import type { Answer } from '../gate/questions.ts';
import type { Writer } from '../gate/write-locks.ts';
import { logicalId } from '../plane/identity.ts';
import type { Judgement } from './judge.ts';
import { overseerOf, type Overseer } from './overseer.ts';
import type { SessionParts } from './parts.ts';
import type { Scribe } from './scribe.ts';
import type { Session } from './session.ts';
import { Stillness } from './stillness.ts';
import type { CallStatus } from './transcript.ts';

export const REMEMBER = ['once', 'tree', 'always', 'raise'] as const;

export interface Decision extends Answer {
  /** With `allow`: also step, if the session is paused. */
  readonly step?: boolean;
  /** With `allow`: how far it goes. `raise` gives a child the rights in its own file. */
  readonly remember?: (typeof REMEMBER)[number];
}

/** An agent may pause its descendants, but never lift a person's pause. */
export type Pauser = 'person' | 'agent';

/** One session's side of the gate: its calls, the controls, and the record of both. */
export class Checkpoint implements Writer {
  readonly gate: Gate;
  readonly stillness: Stillness;
  /** The calls that ran. */
  calls = 0;
  /** The latest control, which decides what its children and its state do under the pause. */
  control: 'pause-tree' | 'pause-session' | 'step-into' | 'step-over' = 'pause-tree';
  readonly #parts: SessionParts;
  readonly #session: Session;
  readonly #scribe: Scribe;
  /** The calls of this turn: as asked and judged, or just counted if they never came to the gate. */
  readonly #known = new Map<string, { call: Call; judgement?: Judgement }>();
  #pauser: Pauser = 'person';
  #wantsThread = false;
  #overseer?: Overseer;
  #notes: string[] = [];

  constructor(
    parts: SessionParts,
    session: Session,
    scribe: Scribe,
    look: () => Promise<string[]>,
  ) {
    this.#parts = parts;
    this.#session = session;
    this.#scribe = scribe;
    const changed = (): void => this.#changed();
    this.stillness = new Stillness(parts.clock, look, changed);
    this.gate = new Gate(parts.clock, {
      clears: (hold) => this.#clears(hold.call) && (this.#overseer?.permits(session, hold) ?? true),
      passed: ({ call }) => this.#count(call),
      changed,
    });
  }

  get pausedBy(): Pauser | undefined {
    return this.gate.paused ? this.#pauser : undefined;
  }

  get waitsForThread(): boolean {
    return this.gate.holds.length > 0 && this.#parts.locks.isWaiting(this.#thread, this);
  }

  get waitsForOverseer(): boolean {
    return this.#overseer?.holds(this.#session) ?? false;
  }

  /** It has taken its thread, or a call of its is running there. */
  get writing(): boolean {
    // A parent may wait for the thread of a child that it paused, and could then never resume it.
    return (this.#wantsThread && this.pausedBy !== 'agent') || this.stillness.busy;
  }

  async ask(delegation: string, call: Call, withdrawn?: AbortSignal): Promise<Verdict> {
    const { judge, turn } = this.#session;
    this.#overseer = turn && overseerOf(turn);
    const judgement = judge.judge(call);
    const { refusal, needsApproval, raises, breakpoint, covers } = judgement;
    this.#known.set(call.id, { call, judgement });
    this.stillness.callStopped(call.id);
    if (refusal !== undefined) {
      this.#scribe.notice(`Refused ${call.title}: ${refusal}`);
      return { decision: 'deny', note: refusal };
    }
    if (withdrawn?.aborted) return { decision: 'cancelled' };
    if (breakpoint !== undefined) {
      const treeIsPaused = this.gate.paused && this.control !== 'pause-session';
      this.pause(
        'person',
        treeIsPaused ? 'pause-tree' : 'pause-session',
        'Stopped at a breakpoint',
      );
    }

    const withdraw = (): void => this.gate.withdraw(call.id);
    withdrawn?.addEventListener('abort', withdraw);
    const shown = this.#parts.mask.data(call);
    const verdict = await this.#atGate({
      delegation,
      call: shown,
      needsApproval,
      raises,
      breakpoint,
      covers,
    });
    withdrawn?.removeEventListener('abort', withdraw);
    return verdict;
  }

  /** Follows what the agent reports, which includes calls that it never asked about. */
  track(call: Call, status: CallStatus): void {
    if (status === 'pending') return;
    const ran = status === 'running' || status === 'completed';
    // A call to /mcp is counted when it arrives there.
    if (ran && call.tool === undefined && !this.#known.has(call.id)) {
      this.#known.set(call.id, { call });
      this.#count(call);
    }
    if (status !== 'running') this.stillness.callStopped(call.id);
    else if (!this.#isHeld(call)) this.#markActing(call);
    this.#changed();
  }

  pause(by: Pauser, control: 'pause-tree' | 'pause-session', notice = 'Pause asked for'): void {
    if (by === 'agent' && this.pausedBy === 'person') return;
    if (!this.gate.paused) this.#scribe.notice(by === 'agent' ? 'Paused by its parent' : notice);
    this.#pauser = by;
    this.control = control;
    this.gate.pause();
  }

  step(by: Pauser, control: 'step-into' | 'step-over'): void {
    if (by === 'agent' && this.pausedBy === 'person') return;
    this.#pauser = by;
    this.control = control;
    this.gate.step();
  }

  resume(by: Pauser): void {
    if (!this.gate.paused || (by === 'agent' && this.pausedBy === 'person')) return;
    this.#scribe.notice('Resumed');
    this.gate.resume();
  }

  async decide(hold: Hold, { decision, note = '', step, remember }: Decision): Promise<void> {
    const { title } = hold.call;
    if (decision === 'deny') {
      this.#scribe.notice(note === '' ? `Denied ${title}` : `Denied ${title}: ${note}`);
      if (note !== '' && !hold.call.hearsNote)
        this.#notes.push(`Your call "${title}" was denied, with this note: ${note}`);
      this.gate.deny(hold.id, note);
      return;
    }
    const steps = step === true && this.gate.paused;
    if (steps && this.gate.holds[0]?.id !== hold.id) {
      throw new Refusal(
        'conflict',
        'An earlier call is held, and a step would let that one through.',
      );
    }
    const { agent, tree, judge } = this.#session;
    const covers = this.#known.get(hold.call.id)?.judgement?.covers;
    if (hold.needsApproval) this.#scribe.notice(`Allowed ${title}`);
    if (steps) this.step('person', 'step-into');
    this.gate.approve(hold.id);

    if (covers === undefined || remember === undefined || remember === 'once') return;
    if (remember === 'raise') judge.raise();
    else if (remember === 'tree') tree.grants.set(covers, judge.approval);
    else await this.#parts.orders.grant(logicalId(agent), covers);
    tree.reconsider();
  }

  /** Approves the held calls that rights and grants have come to allow. */
  reconsider(): void {
    for (const { id, call, needsApproval } of this.gate.holds) {
      const asked = this.#known.get(call.id)?.call;
      const now = needsApproval && asked ? this.#session.judge.judge(asked) : undefined;
      if (now?.needsApproval === false && now.refusal === undefined) this.gate.approve(id);
    }
    this.gate.release();
  }

  retry(): void {
    this.gate.release();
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
    this.#wantsThread = false;
    this.stillness.allCallsStopped();
    this.gate.clear();
  }

  get #thread(): string {
    return this.#session.thread?.id ?? this.#session.id;
  }

  /** Records a call that has to wait. One that outlasts its turn is released by the outcome. */
  async #atGate(request: Omit<Hold, 'id' | 'since'>): Promise<Verdict> {
    const { call, needsApproval, delegation } = request;
    const wasHeld = this.#isHeld(call);
    const answer = this.gate.ask(request);
    if (wasHeld || !this.#isHeld(call)) return answer;
    this.#scribe.write({ type: 'held', call, needsApproval });
    const verdict = await answer;
    if (this.#scribe.delegation === delegation) {
      this.#scribe.write({ type: 'released', callId: call.id, decision: verdict.decision });
    }
    return verdict;
  }

  #isHeld({ id }: Call): boolean {
    return this.gate.holds.some(({ call }) => call.id === id);
  }

  #clears(call: Call): boolean {
    if (!this.#session.tree.budget.admitsCall()) return false;
    if (!this.#known.get(call.id)?.judgement?.writes) return true;
    this.#wantsThread = this.#parts.locks.take(this.#thread, this);
    return this.#wantsThread;
  }

  #count(call: Call): void {
    this.calls++;
    this.#session.tree.budget.spend('calls', 1);
    // A parent that turns to its children lets go of the thread, or they would wait on each other.
    if (call.kind === 'delegate') this.#wantsThread = false;
    this.#markActing(call);
  }

  #markActing({ id, kind }: Call): void {
    if (kind !== 'think' && kind !== 'delegate') this.stillness.callStarted(id);
  }

  #changed(): void {
    this.stillness.watch(this.gate.paused && this.#session.open);
    if (!this.writing) this.#parts.locks.release(this.#thread, this);
    this.#overseer?.follow(this.#session);
    this.#session.changed();
  }
}
