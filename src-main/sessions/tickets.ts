import { newId } from '../base/ids.ts';
import { messageOf, Refusal } from '../base/refusal.ts';
import type { Call, Verdict } from '../gate/call.ts';
import type { DriverHost } from './driver.ts';

/**
 * Takes calls to Flotilla's own `/mcp` through the gate exactly once. Most agents ask before they
 * call, and a long hold is safest there; such a call gets a ticket. The rest are held on arrival.
 */
export class Tickets {
  readonly #host: Pick<DriverHost, 'ask' | 'report'>;
  /** The tool of each call that has passed the gate and has yet to arrive, by call id. */
  readonly #issued = new Map<string, string>();

  constructor(host: Pick<DriverHost, 'ask' | 'report'>) {
    this.#host = host;
  }

  /** The gate, as the agent's driver sees it. */
  async ask(call: Call, withdrawn?: AbortSignal): Promise<Verdict> {
    const verdict = await this.#host.ask(call, withdrawn);
    if (verdict.decision === 'allow' && call.tool !== undefined)
      this.#issued.set(call.id, call.tool);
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
    const [ticket] = this.#issued.entries().find(([, tool]) => tool === wanted.tool) ?? [];
    if (ticket !== undefined) {
      this.#issued.delete(ticket);
      return act();
    }
    const call = { ...wanted, id: newId() };
    const host = this.#host;
    host.report({ type: 'call', call, status: 'pending' });
    const verdict = await host.ask(call, signal);
    if (verdict.decision !== 'allow') {
      const denied = verdict.decision === 'deny';
      host.report({ type: 'call', call, status: denied ? 'denied' : 'cancelled' });
      throw new Refusal(
        'denied',
        denied ? `The call was denied. ${verdict.note}`.trim() : 'The turn is over.',
      );
    }
    host.report({ type: 'call', call, status: 'running' });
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
