import * as http from 'node:http';
import * as https from 'node:https';
import {
  INTERNAL_ERROR,
  StreamableHTTPClientTransport,
  type FetchLike,
  type JSONRPCMessage,
  type TransportSendOptions,
} from '@modelcontextprotocol/client';
import {
  MAX_REDIRECTS,
  REDIRECTS_THAT_KEEP_THE_METHOD,
  REFUSED_CREDENTIAL,
} from '../../base/http-client.ts';
import { messageOf, Refusal, rootCause } from '../../base/refusal.ts';
import { MAX_ANSWER_BYTES, ANSWER_TOO_LARGE } from './bounds.ts';
import type { ServerAddress } from './whereabouts.ts';

const NO_CONTENT = new Set([204, 205, 304]);
const EVENT_ENDS = ['\n\n', '\r\n\r\n', '\r\r'];
const CUT_OFF = {
  code: INTERNAL_ERROR,
  message: 'The connection broke before it answered. The call may have run.',
};

export class HttpTransport extends StreamableHTTPClientTransport {
  constructor(address: ServerAddress) {
    super(new URL(address.url), { fetch: fetchFor(address) });
  }

  /** The library leaves a call open when its stream is lost. It ignores a second answer. */
  override send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void> {
    const isCall = 'id' in message && 'method' in message && message.method === 'tools/call';
    if (!isCall) return super.send(message, options);
    const onRequestStreamEnd = (): void =>
      this.onmessage?.({ jsonrpc: '2.0', id: message.id, error: CUT_OFF });
    return super.send(message, { ...options, onRequestStreamEnd });
  }
}

/**
 * The only way to a server on HTTP, which never leaves the registered origin. Node's own fetch
 * would give up on a call that is silent for five minutes, and takes longer over each.
 */
function fetchFor(address: ServerAddress): FetchLike {
  const { origin } = new URL(address.url);
  return async (input, init = {}) => {
    let url = new URL(input);
    const headers = { ...Object.fromEntries(new Headers(init.headers)), ...address.headers };
    for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
      if (url.origin !== origin) {
        throw new Refusal('denied', `It points to ${url.origin}, but ${origin} is registered.`);
      }
      const reply = await send(url, headers, init);
      const { statusCode: status = 0, headers: answered } = reply;
      if (REFUSED_CREDENTIAL.has(status)) {
        reply.destroy();
        throw new Refusal('denied', `${url.host} answered ${status}. Check headers.`);
      }
      if (!REDIRECTS_THAT_KEEP_THE_METHOD.has(status)) {
        return responseOf(reply, status, init.method === 'GET');
      }
      reply.destroy();
      url = new URL(answered.location ?? '', url);
    }
    throw new Refusal('unavailable', `${url.host} redirects more than ${MAX_REDIRECTS} times.`);
  };
}

function send(
  url: URL,
  headers: http.OutgoingHttpHeaders,
  { method, body, signal }: RequestInit,
): Promise<http.IncomingMessage> {
  const { request } = url.protocol === 'https:' ? https : http;
  return new Promise((resolve, reject) => {
    request(url, { method, headers, signal: signal ?? undefined }, resolve)
      .on('error', (error) => {
        const cause = `${url.host} cannot be reached (${messageOf(rootCause(error))}).`;
        reject(signal?.aborted ? error : new Refusal('unreachable', cause));
      })
      .end(body ?? undefined);
  });
}

function responseOf(reply: http.IncomingMessage, status: number, endless: boolean): Response {
  const init = { status, headers: reply.headers as Record<string, string> };
  if (NO_CONTENT.has(status)) {
    reply.resume();
    return new Response(null, init);
  }
  let room = MAX_ANSWER_BYTES;
  const body = new ReadableStream<Uint8Array>({
    start(stream): void {
      reply.on('error', (error) => stream.error(error));
      reply.on('end', () => stream.close());
      reply.on('data', (chunk: Buffer) => {
        // A stream of announcements has no end, so there each event is bounded.
        if (endless && EVENT_ENDS.some((end) => chunk.includes(end))) room = MAX_ANSWER_BYTES;
        room -= chunk.length;
        if (room < 0) reply.destroy(new Refusal('saturated', ANSWER_TOO_LARGE));
        else stream.enqueue(chunk);
      });
    },
    cancel: () => void reply.removeAllListeners('data').removeAllListeners('end').destroy(),
  });
  return new Response(body, init);
}
