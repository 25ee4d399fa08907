import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { refuseUpgrade } from './exchange.ts';

/**
 * Keeps a server's connections within a limit. Refusing newcomers would let idle sockets lock the
 * person out, so a newcomer takes the place of the connection that has been idle for longest.
 */
export function limitConnections(server: Server, limit: number): void {
  /** With the test of whether it is in use, in the order of their latest requests. */
  const connections = new Map<Duplex, () => boolean>();

  const makeRoom = (): boolean => {
    const [idle] = connections.entries().find(([, isInUse]) => !isInUse()) ?? [];
    return idle !== undefined && connections.delete(idle.destroy());
  };
  const noteRequest = (socket: Duplex, isInUse: () => boolean): void => {
    if (connections.delete(socket)) connections.set(socket, isInUse);
  };

  server.on('connection', (socket: Duplex) => {
    if (connections.size >= limit && !makeRoom()) {
      return refuseUpgrade(socket, 503, `the limit of ${limit} connections is reached`);
    }
    connections.set(socket, () => false);
    socket.once('close', () => connections.delete(socket));
  });
  // A caller with no key is answered once its request is whole, so neither test holds for it.
  server.on('request', (request: IncomingMessage, response: ServerResponse) => {
    noteRequest(request.socket, () => request.complete && !response.writableEnded);
  });
  server.on('upgrade', (_, socket: Duplex) => noteRequest(socket, () => !socket.writableEnded));
}
