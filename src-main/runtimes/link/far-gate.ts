import type { Call, Hold, Verdict } from '../../gate/call.ts';
import type { Overseer } from '../../sessions/overseer.ts';
import type { Session } from '../../sessions/session.ts';
import type { CallStatus } from '../../sessions/transcript.ts';
import type { VisitNews } from './messages.ts';

export interface FarGateParts {
  readonly send: (news: VisitNews) => void;
  /** Whether the initiator's person may give the approvals that this machine asks for. */
  readonly mayApprove: () => boolean;
}

interface Ask {
  readonly ask: number;
  readonly session: Session;
  readonly hold: Hold;
}

/**
 * The initiator's gate, as the sessions that serve its work see it. A call passes only at a moment
 * when both gates let it. Leave that this machine cannot use at once is handed back, so that the
 * initiator never takes a held call for a running one, and no leave outlives a later pause.
 */
export class FarGate implements Overseer {
  readonly #parts: FarGateParts;
  /** By hold. */
  readonly #asks = new Map<string, Ask>();
  /** The calls that the initiator takes to be running, by the id that it knows. */
  readonly #running = new Map<string, Session>();
  /** The hold whose verdict is being carried out, for that instant alone. */
  #deciding?: string;
  #lastAsk = 0;

  constructor(parts: FarGateParts) {
    this.#parts = parts;
  }

  /** What happens meanwhile is the initiator's own doing, and no news to it. */
  get deciding(): boolean {
    return this.#deciding !== undefined;
  }

  permits(session: Session, hold: Hold): boolean {
    if (hold.id === this.#deciding) return true;
    // If it was asked about as needing approval, the person here has given that since.
    if (this.#asks.get(hold.id)?.hold.needsApproval !== false) this.#ask(session, hold);
    return false;
  }

  holds(session: Session): boolean {
    return session.checkpoint.gate.holds.some(({ id }) => this.#asks.has(id));
  }

  follow(session: Session): void {
    const { gate, stillness } = session.checkpoint;
    const holds = new Map(gate.holds.map((hold) => [hold.id, hold]));
    for (const [id, ask] of this.#asks) {
      if (ask.session !== session || holds.get(id)?.needsApproval === ask.hold.needsApproval)
        continue;
      this.#asks.delete(id);
      this.#withdraw(idOf(session, ask.hold.call));
    }
    for (const hold of holds.values()) {
      const isForThem = hold.needsApproval && this.#parts.mayApprove();
      if (isForThem && !this.#asks.has(hold.id)) this.#ask(session, hold);
    }
    if (stillness.busy) return;
    // An agent that crashes or is cancelled never reports the end of its calls.
    for (const [callId, owner] of this.#running) if (owner === session) this.#withdraw(callId);
  }

  /** Passes on what an agent reports of a call. */
  report(session: Session, call: Call, reported: CallStatus, output?: string): void {
    const isHeld = session.checkpoint.gate.holds.some((hold) => hold.call.id === call.id);
    const status = isHeld && reported === 'running' ? 'pending' : reported;
    if (status === 'running') this.#running.set(idOf(session, call), session);
    this.#parts.send({ type: 'call', call: farForm(session, call), status, output });
  }

  decide(number: number, verdict: Verdict): void {
    const asked = this.#asks.values().find(({ ask }) => ask === number);
    if (!asked) return;
    const { session, hold } = asked;
    const { checkpoint } = session;
    this.#asks.delete(hold.id);
    this.#deciding = hold.id;
    if (verdict.decision === 'cancelled') checkpoint.gate.withdraw(hold.call.id);
    else if (verdict.decision === 'deny') void checkpoint.decide(hold, verdict);
    else if (hold.needsApproval && this.#parts.mayApprove())
      void checkpoint.decide(hold, { decision: 'allow' });
    else checkpoint.retry();
    this.#deciding = undefined;
    if (verdict.decision !== 'allow') return;
    const callId = idOf(session, hold.call);
    if (checkpoint.gate.holds.some(({ id }) => id === hold.id)) this.#withdraw(callId);
    else this.#running.set(callId, session);
  }

  #ask(session: Session, hold: Hold): void {
    const ask = ++this.#lastAsk;
    this.#asks.set(hold.id, { ask, session, hold });
    const call = farForm(session, hold.call);
    this.#parts.send({ type: 'ask', ask, call, wantsApproval: hold.needsApproval });
  }

  #withdraw(callId: string): void {
    this.#running.delete(callId);
    this.#parts.send({ type: 'withdraw', callId });
  }
}

/** One guest session stands for all the sessions here, whose calls' ids may clash. */
function idOf(session: Session, call: Call): string {
  return `${session.id}/${call.id}`;
}

function farForm(session: Session, call: Call): Call {
  const title = session.turn?.parent ? `${session.agent.name}: ${call.title}` : call.title;
  return { ...call, id: idOf(session, call), title };
}
