import type { ServerResponse } from 'node:http';

export const KEEP_ALIVE_MS = 15_000;
const STREAM_HEADERS = { 'content-type': 'text/event-stream', 'cache-control': 'no-cache' };

/** JSON-RPC on one HTTP response: a plain body, unless something must be said before the end. */
export class Reply {
  readonly #response: ServerResponse;

  constructor(response: ServerResponse) {
    this.#response = response;
  }

  send(message: object): void {
    this.#stream(`event: message\ndata: ${serialize(message)}\n\n`);
  }

  keepAlive(): void {
    this.#stream(': keep-alive\n\n');
  }

  /** Without a message, it ends as a stream that has nothing more to say. */
  end(message?: object): void {
    const response = this.#response;
    if (message && !response.headersSent) {
      response.setHeader('content-type', 'application/json').end(serialize(message));
      return;
    }
    if (message) this.send(message);
    else this.keepAlive();
    response.end();
  }

  #stream(text: string): void {
    const response = this.#response;
    if (response.writableEnded) return;
    if (!response.headersSent) response.writeHead(200, STREAM_HEADERS);
    response.write(text);
  }
}

function serialize(message: object): string {
  return JSON.stringify({ jsonrpc: '2.0', ...message });
}
