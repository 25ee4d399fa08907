import { once } from 'node:events';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { z } from 'zod';
import { newKey } from '../../base/ids.ts';
import { GATE_VARIABLE, type HookMessage } from './inside/ask-gate.ts';
import { linesOf } from './messages.ts';

const hookMessage: z.ZodType<HookMessage> = z.discriminatedUnion('type', [
  z.object({ type: z.literal('live') }),
  z.object({ type: z.literal('call'), id: z.string(), name: z.string(), input: z.unknown() }),
  z.object({ type: z.literal('ended'), id: z.string(), failed: z.boolean() }),
  z.object({ type: z.literal('used'), tokens: z.number().min(0) }),
]);

/** Resolves to why the call must not run, or to nothing. `hungUp` resolves if the asker goes. */
export type HookListener = (
  message: HookMessage,
  hungUp: Promise<undefined>,
) => Promise<string | undefined>;

/** Where our code inside one agent reaches its driver. The token lets it ask, never answer. */
export class HookServer implements Disposable {
  readonly #token = newKey();
  readonly #sockets = new Set<Socket>();
  readonly #listener: HookListener;
  readonly #server = createServer((socket) => {
    this.#serve(socket).catch(() => socket.destroy());
  });

  constructor(listener: HookListener) {
    this.#listener = listener;
  }

  /** Resolves to the variable that leads here. */
  async listen(closed: AbortSignal): Promise<Record<string, string>> {
    closed.throwIfAborted();
    await once(this.#server.listen({ port: 0, host: '127.0.0.1', signal: closed }), 'listening', {
      signal: closed,
    });
    const { port } = this.#server.address() as AddressInfo;
    return { [GATE_VARIABLE]: `${port}:${this.#token}` };
  }

  [Symbol.dispose](): void {
    for (const socket of this.#sockets) socket.destroy();
  }

  async #serve(socket: Socket): Promise<void> {
    const hungUp = Promise.withResolvers<undefined>();
    this.#sockets.add(socket);
    socket.on('close', () => {
      this.#sockets.delete(socket);
      hungUp.resolve(undefined);
    });
    const lines = linesOf(socket);
    if ((await lines.next()).value !== `${this.#token}\n`) throw new Error('Not our hook.');
    const message = hookMessage.parse(JSON.parse(String((await lines.next()).value)));
    // Reading on is what notices that the hook has gone.
    lines.next().catch(() => undefined);
    const reason = await this.#listener(message, hungUp.promise);
    socket.end(JSON.stringify({ allowed: reason === undefined, reason }));
  }
}
