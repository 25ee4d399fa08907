import { once } from 'node:events';
import { WebSocket, type ClientOptions } from 'ws';

/* eslint-disable @typescript-eslint/no-explicit-any -- tests assert on the shape of these */
export interface Frame {
  jsonrpc?: string;
  id?: number;
  method?: string;
  params?: any;
  result?: any;
  error?: { code: number; message: string };
}
/* eslint-enable @typescript-eslint/no-explicit-any */

export interface Credentials {
  key: string;
  namespace: string;
  name: string;
  type: string;
}

export function inSeconds(seconds: number) {
  return new Date(Date.now() + seconds * 1000).toISOString();
}

export function registration({ namespace, name, type }: Credentials, overrides: object = {}) {
  return { protocol_version: 1, namespace, name, type, instance_id: `${name}-1`, ...overrides };
}

/** A dial-in agent for tests. Frames wait in `inbox` until something takes them. */
export class DialIn implements Disposable {
  readonly socket: WebSocket;
  readonly inbox: Frame[] = [];
  readonly closed: Promise<{ code: number; reason: string }>;
  #arrival = Promise.withResolvers<undefined>();
  #lastId = 0;

  /** `url` is the fleet's HTTP address. Rejects with the status if the upgrade is refused. */
  static async connect(url: string, key: string, options: ClientOptions = {}) {
    const headers = { authorization: `Bearer ${key}`, ...options.headers };
    const client = new DialIn(new WebSocket(new URL('/cp', url), { ...options, headers }));
    await once(client.socket, 'open');
    return client;
  }

  static async register(url: string, credentials: Credentials, overrides: object = {}) {
    const client = await DialIn.connect(url, credentials.key);
    const { error } = await client.call('cp/register', registration(credentials, overrides));
    if (error) throw new Error(error.message);
    return client;
  }

  private constructor(socket: WebSocket) {
    this.socket = socket;
    socket.on('error', () => undefined);
    socket.on('message', (data: Buffer) => {
      this.inbox.push(JSON.parse(data.toString()) as Frame);
      this.#wake();
    });
    this.closed = new Promise((resolve) => {
      socket.on('close', (code, reason) => {
        resolve({ code, reason: reason.toString() });
        this.#wake();
      });
    });
  }

  send(frame: object | string) {
    this.socket.send(typeof frame === 'string' ? frame : JSON.stringify(frame));
  }

  /** Sends a request without waiting for its reply, and returns its id. */
  post(method: string, params?: unknown) {
    this.send({ jsonrpc: '2.0', id: ++this.#lastId, method, params });
    return this.#lastId;
  }

  call(method: string, params?: unknown) {
    const id = this.post(method, params);
    return this.take((frame) => frame.id === id && frame.method === undefined);
  }

  delegate(name: string, overrides: object = {}) {
    return this.call('cp/delegate', {
      delegation_id: `work-${this.#lastId}`,
      target: { name },
      prompt: 'hello',
      deadline: inSeconds(60),
      ...overrides,
    });
  }

  /** The params of the next request or event with this method. */
  async next(method: string): Promise<Frame['params']> {
    return (await this.take((frame) => frame.method === method)).params;
  }

  /** Removes the oldest frame that matches, waiting for one if need be. */
  async take(matches: (frame: Frame) => boolean = () => true): Promise<Frame> {
    for (;;) {
      const index = this.inbox.findIndex(matches);
      const [frame] = index === -1 ? [] : this.inbox.splice(index, 1);
      if (frame) return frame;
      if (this.socket.readyState === WebSocket.CLOSED) {
        throw new Error(`closed while waiting: ${JSON.stringify(await this.closed)}`);
      }
      await this.#arrival.promise;
    }
  }

  /** Everything that was sent to it up to now and has not been taken. */
  async unread() {
    await this.call('cp/list_agents');
    return this.inbox;
  }

  [Symbol.dispose]() {
    this.socket.terminate();
  }

  #wake() {
    this.#arrival.resolve(undefined);
    this.#arrival = Promise.withResolvers();
  }
}
