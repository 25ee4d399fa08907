import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { refuseUpgrade } from './exchange.ts';

/**
 * Keeps a server's connections within a limit. Refusing newcomers would let idle sockets lock the
 * person out, so a newcomer takes the place of the connection that has been idle for longest.
 */
export function limitConnections(server: Server, limit: number): void {
  /** With its latest response, in the order of their latest requests. */
  const plain = new Map<Duplex, ServerResponse | undefined>();
  /** An upgrade with no valid key is closed at once, so these have all shown one. */
  const upgraded = new Set<Duplex>();

  const makeRoom = (): boolean => {
    const [idle] = plain.entries().find(([, response]) => !isAwaited(response)) ?? [];
    return idle !== undefined && plain.delete(idle.destroy());
  };

  server.on('connection', (socket: Duplex) => {
    if (plain.size + upgraded.size >= limit && !makeRoom()) {
      return refuseUpgrade(socket, 503, `the limit of ${limit} connections is reached`);
    }
    plain.set(socket, undefined);
    socket.once('close', () => plain.delete(socket) || upgraded.delete(socket));
  });
  server.on('request', ({ socket }: IncomingMessage, response: ServerResponse) => {
    if (plain.delete(socket)) plain.set(socket, response);
  });
  server.on('upgrade', (_, socket: Duplex) => {
    if (plain.delete(socket)) upgraded.add(socket);
  });
}

/** A caller with no key is answered once its request is whole, so it cannot stay in this state. */
function isAwaited(response: ServerResponse | undefined): boolean {
  return response !== undefined && response.req.complete && !response.writableEnded;
}
