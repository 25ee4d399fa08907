import type { RequestId } from '@modelcontextprotocol/server';

interface OpenCall {
  readonly token: string;
  readonly id: RequestId;
  readonly controller: AbortController;
}

/**
 * A 2025 client that gives up on a call keeps its connection open and says so in another request.
 * Unless that reaches the call, it would still run, or hand an outcome to nobody.
 */
export class OpenCalls {
  readonly #calls = new Set<OpenCall>();

  open(
    token: string,
    id: RequestId,
  ): Disposable & { readonly cancelled: AbortSignal; readonly cancel: () => void } {
    const call = { token, id, controller: new AbortController() };
    this.#calls.add(call);
    return {
      cancelled: call.controller.signal,
      cancel: () => call.controller.abort(),
      [Symbol.dispose]: () => void this.#calls.delete(call),
    };
  }

  cancel(token: string, id: RequestId | undefined): void {
    for (const call of this.#calls) {
      if (call.token === token && call.id === id) call.controller.abort();
    }
  }
}
