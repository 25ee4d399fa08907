import type { RequestId } from '@modelcontextprotocol/server';
import { Refusal } from '../base/refusal.ts';

const MAX_OPEN_CALLS = 1024;

interface OpenCall extends Disposable {
  readonly cancelled: AbortSignal;
  readonly cancel: () => void;
  /** Refuses if its token has too many open, this one included. */
  readonly requireRoom: () => void;
}

interface Entry {
  readonly id: RequestId;
  readonly controller: AbortController;
}

/**
 * A 2025 client that gives up on a call keeps its connection open and says so in another request.
 * Unless that reaches the call, it would still run, or hand an outcome to nobody.
 */
export class OpenCalls {
  readonly #byToken = new Map<string, Set<Entry>>();

  open(token: string, id: RequestId): OpenCall {
    const call = { id, controller: new AbortController() };
    const calls = this.#byToken.getOrInsertComputed(token, () => new Set());
    calls.add(call);
    return {
      cancelled: call.controller.signal,
      cancel: () => call.controller.abort(),
      requireRoom: (): void => {
        if (calls.size <= MAX_OPEN_CALLS) return;
        throw new Refusal('saturated', `The limit of ${MAX_OPEN_CALLS} calls at once is reached.`);
      },
      [Symbol.dispose]: (): void => {
        calls.delete(call);
        if (calls.size === 0) this.#byToken.delete(token);
      },
    };
  }

  cancel(token: string, id: RequestId | undefined): void {
    for (const call of this.#byToken.get(token) ?? []) {
      if (call.id === id) call.controller.abort();
    }
  }
}
