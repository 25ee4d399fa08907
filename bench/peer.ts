import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { WebSocket } from 'ws';

export const NAMESPACE = 'bench';
/** Each agent's name is its type. */
export const KEYS = {
  primary: 'bench-primary-key-0123',
  worker: 'bench-worker-key-4567',
  observer: 'bench-observer-key-89ab',
};
export const CAPACITY = 64;
const HEARTBEAT_MS = 15_000;

export interface Frame {
  readonly id: number;
  readonly method?: string;
  readonly params: {
    readonly delegation_id: string;
    readonly admission: number;
    readonly prompt: string;
    readonly deadline: string;
    readonly result?: string;
    readonly error?: string;
  };
  readonly error?: { readonly message: string };
}

/** One end of a JSON-RPC WebSocket that corks its socket for one tick. */
export class Peer {
  readonly #webSocket: WebSocket;
  readonly #socket: Duplex;
  #lastId = 0;

  /** Connects and registers. */
  static async dial(
    address: string,
    type: keyof typeof KEYS,
    labels = {},
    extensions: readonly string[] = [],
  ): Promise<Peer> {
    const headers = { authorization: `Bearer ${KEYS[type]}` };
    const webSocket = new WebSocket(`ws://${address}/cp`, { headers });
    const [[response]] = (await Promise.all([
      once(webSocket, 'upgrade'),
      once(webSocket, 'open'),
    ])) as [[IncomingMessage], unknown];
    const peer = new Peer(webSocket, response.socket);
    const instance_id = randomUUID();
    peer.request('cp/register', {
      protocol_version: 1,
      namespace: NAMESPACE,
      name: type,
      type,
      instance_id,
      labels,
      extensions,
      max_delegated_sessions: CAPACITY,
    });
    await once(webSocket, 'message');
    setInterval(() => peer.request('cp/heartbeat', { instance_id }), HEARTBEAT_MS).unref();
    return peer;
  }

  constructor(webSocket: WebSocket, socket: Duplex) {
    this.#webSocket = webSocket;
    this.#socket = socket;
  }

  onFrame(listener: (frame: Frame) => void): void {
    this.#webSocket.on('message', (data: Buffer) => {
      listener(JSON.parse(data.toString()) as Frame);
    });
  }

  stopReading(): void {
    this.#webSocket.pause();
  }

  /** Reads without parsing, as the work of a reader is not the server's. */
  discardFrames(): void {
    this.#socket.removeAllListeners('data').on('data', () => undefined);
  }

  onClose(listener: () => void): void {
    this.#webSocket.once('close', listener);
  }

  request(method: string, params: object): void {
    this.#send({ jsonrpc: '2.0', id: ++this.#lastId, method, params });
  }

  reply(id: number, result: object = { ok: true }): void {
    this.#send({ jsonrpc: '2.0', id, result });
  }

  #send(frame: object): void {
    if (this.#socket.writableCorked === 0) {
      this.#socket.cork();
      process.nextTick(() => {
        this.#socket.uncork();
      });
    }
    this.#webSocket.send(JSON.stringify(frame));
  }
}
