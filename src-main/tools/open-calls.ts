import type { RequestId } from '@modelcontextprotocol/server';
import { Refusal } from '../base/refusal.ts';

const MAX_OPEN_CALLS = 1024;

interface OpenCall {
  readonly id: RequestId;
  readonly controller: AbortController;
}

/**
 * A 2025 client that gives up on a call keeps its connection open and says so in another request.
 * Unless that reaches the call, it would still run, or hand an outcome to nobody.
 */
export class OpenCalls {
  readonly #byToken = new Map<string, Set<OpenCall>>();

  open(
    token: string,
    id: RequestId,
  ): Disposable & { readonly cancelled: AbortSignal; readonly cancel: () => void } {
    const call = { id, controller: new AbortController() };
    const calls = this.#byToken.get(token) ?? new Set();
    this.#byToken.set(token, calls.add(call));
    return {
      cancelled: call.controller.signal,
      cancel: () => call.controller.abort(),
      [Symbol.dispose]: (): void => {
        calls.delete(call);
        if (calls.size === 0) this.#byToken.delete(token);
      },
    };
  }

  /** For a call that is open already, and so counts. */
  requireRoom(token: string): void {
    if ((this.#byToken.get(token)?.size ?? 0) <= MAX_OPEN_CALLS) return;
    throw new Refusal('saturated', `The limit of ${MAX_OPEN_CALLS} calls at once is reached.`);
  }

  cancel(token: string, id: RequestId | undefined): void {
    for (const call of this.#byToken.get(token) ?? []) {
      if (call.id === id) call.controller.abort();
    }
  }
}
