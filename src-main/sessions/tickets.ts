import { isDeepStrictEqual } from 'node:util';
import { newId } from '../base/ids.ts';
import { messageOf, Refusal } from '../base/refusal.ts';
import { denialOf, type Call, type Verdict } from '../gate/call.ts';
import type { DriverHost } from './driver.ts';
import { STATUS_AFTER } from './transcript.ts';

/**
 * Takes calls to Flotilla's own `/mcp` through the gate exactly once. Most agents ask before they
 * call, and a long hold is safest there; such a call gets a ticket, which is good for
 * that tool with those arguments. The rest are held on arrival.
 */
export class Tickets {
  readonly #host: Pick<DriverHost, 'ask' | 'report'>;
  /** Each call that has passed the gate and has yet to arrive, by call id. */
  readonly #issued = new Map<string, Call>();

  constructor(host: Pick<DriverHost, 'ask' | 'report'>) {
    this.#host = host;
  }

  /** The gate, as the agent's driver sees it. */
  async ask(call: Call, withdrawn?: AbortSignal): Promise<Verdict> {
    const verdict = await this.#host.ask(call, withdrawn);
    if (verdict.decision === 'allow' && call.tool !== undefined) this.#issued.set(call.id, call);
    return verdict;
  }

  /** A call that has finished without arriving leaves no ticket for another to use. */
  void(callId: string): void {
    this.#issued.delete(callId);
  }

  /** A restarted agent makes none of the calls that the last one was allowed. */
  voidAll(): void {
    this.#issued.clear();
  }

  async use<Result>(
    wanted: Omit<Call, 'id'>,
    act: () => Promise<Result>,
    signal?: AbortSignal,
  ): Promise<Result> {
    const ticket = this.#issued.values().find((allowed) => isSame(allowed, wanted));
    if (ticket) {
      this.#issued.delete(ticket.id);
      return act();
    }
    const call = { ...wanted, id: newId() };
    const host = this.#host;
    host.report({ type: 'call', call, status: 'pending' });
    const verdict = await host.ask(call, signal);
    host.report({ type: 'call', call, status: STATUS_AFTER[verdict.decision] });
    if (verdict.decision === 'deny') throw new Refusal('denied', denialOf(verdict));
    if (verdict.decision === 'cancelled') throw new Refusal('denied', 'The turn is over.');
    try {
      const result = await act();
      host.report({ type: 'call', call, status: 'completed', output: JSON.stringify(result) });
      return result;
    } catch (error) {
      host.report({ type: 'call', call, status: 'failed', output: messageOf(error) });
      throw error;
    }
  }
}

/** An agent may order the keys of its arguments as it likes. */
function isSame(one: Omit<Call, 'id'>, other: Omit<Call, 'id'>): boolean {
  return (
    one.tool === other.tool &&
    isDeepStrictEqual(JSON.parse(one.input ?? '{}'), JSON.parse(other.input ?? '{}'))
  );
}
