import { WebSocket } from 'ws';
import { FleetError } from './errors.ts';

/** By default a server drops the connection, and all its work, on a larger frame. */
const MAX_FRAME_BYTES = 1024 * 1024;
const CLOSE_GRACE_MS = 1000;
const NORMAL_CLOSURE = 1000;
const METHOD_NOT_FOUND = -32601;
const UNAUTHORIZED = 401;

interface Frame {
  readonly id?: number;
  readonly method?: string;
  readonly params?: never;
  readonly result?: unknown;
  readonly error?: { readonly code: number; readonly message: string };
}

/** What a request rejects with, unsent, when it is over {@link MAX_FRAME_BYTES}. */
export class FrameTooLarge extends FleetError {}

/** JSON-RPC over one WebSocket. */
export class Rpc {
  /** Aborts with the cause when the connection ends, after which nothing more is heard. */
  readonly ended: AbortSignal;
  /** Resolves when the socket is gone. */
  readonly closed: Promise<void>;
  readonly #socket: WebSocket;
  readonly #end = new AbortController();
  readonly #handlers = new Map<string, (params: never) => void>();
  readonly #replies = new Map<number, PromiseWithResolvers<unknown>>();
  #lastId = 0;

  constructor(url: URL, key: string) {
    this.ended = this.#end.signal;
    const socket = new WebSocket(url, {
      headers: { authorization: `Bearer ${key}` },
      // Whoever awaits a reply then acts on it before the next frame is read.
      allowSynchronousEvents: false,
    });
    this.#socket = socket;
    this.closed = new Promise((resolve) => socket.once('close', () => resolve()));
    socket.on('message', (data: Buffer) => this.#receive(data.toString()));
    socket.on('unexpected-response', (_request, { statusCode }) => {
      const what = statusCode === UNAUTHORIZED ? 'does not know this key' : 'refused to connect';
      this.fail(new FleetError(`${url.host} ${what} (HTTP ${statusCode ?? 0}).`, statusCode));
    });
    socket.on('error', ({ message, code }: NodeJS.ErrnoException) => {
      this.fail(new FleetError(`The connection to ${url.host} failed: ${message || code}.`));
    });
    socket.on('close', (code, reason) => {
      this.fail(new FleetError(`${url.host} closed the connection: ${String(reason) || code}.`));
    });
  }

  /** Answers the server's requests for this method. */
  handle(method: string, handler: (params: never) => void): void {
    this.#handlers.set(method, handler);
  }

  async request<Result>(method: string, params: object): Promise<Result> {
    this.ended.throwIfAborted();
    const id = ++this.#lastId;
    const frame = encode({ id, method, params });
    if (Buffer.byteLength(frame) > MAX_FRAME_BYTES) {
      throw new FrameTooLarge(`As JSON, the request is over ${MAX_FRAME_BYTES} bytes.`);
    }
    const reply = Promise.withResolvers<unknown>();
    this.#replies.set(id, reply);
    if (this.#socket.readyState !== WebSocket.CONNECTING) this.#socket.send(frame);
    else this.#socket.once('open', () => this.#socket.send(frame));
    return (await reply.promise) as Result;
  }

  /** Delivers what was sent, if the server takes it soon. */
  close(): void {
    this.#finish(new FleetError('The agent has left the fleet.'));
    this.#socket.close(NORMAL_CLOSURE);
    const timer = setTimeout(() => this.#socket.terminate(), CLOSE_GRACE_MS);
    void this.closed.then(() => clearTimeout(timer));
  }

  fail(cause: Error): void {
    this.#finish(cause);
    this.#socket.terminate();
  }

  #finish(cause: Error): void {
    this.#end.abort(cause);
    for (const reply of this.#replies.values()) reply.reject(cause);
    this.#replies.clear();
  }

  #receive(text: string): void {
    if (this.ended.aborted) return;
    const frame = decode(text);
    if (!frame) return this.fail(new FleetError('The server does not speak JSON-RPC.'));
    const { id, method, params, result, error } = frame;
    if (id === undefined) return;
    if (method !== undefined) return this.#serve(id, method, params as never);
    const reply = this.#replies.get(id);
    this.#replies.delete(id);
    if (error) reply?.reject(new FleetError(error.message, error.code));
    else reply?.resolve(result);
  }

  #serve(id: number, method: string, params: never): void {
    const handler = this.#handlers.get(method);
    const error = { code: METHOD_NOT_FOUND, message: `unknown method ${method}` };
    this.#socket.send(encode(handler ? { id, result: { ok: true } } : { id, error }));
    handler?.(params);
  }
}

/** Strict servers reject a whole frame for half of a surrogate pair. */
function encode(frame: object): string {
  return JSON.stringify({ jsonrpc: '2.0', ...frame }, (_key, value: unknown) =>
    typeof value === 'string' ? value.toWellFormed() : value,
  );
}

function decode(text: string): Frame | null {
  try {
    return JSON.parse(text) as Frame | null;
  } catch {
    return null;
  }
}
