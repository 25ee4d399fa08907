import type { IncomingHttpHeaders } from 'node:http';
import { isLoopback } from '../base/loopback.ts';

/** Spellings of one and the same server. */
const LOCAL_NAMES = ['localhost', '127.0.0.1', '[::1]'];

interface Visitor {
  readonly headers: IncomingHttpHeaders;
  readonly socket: { readonly remoteAddress?: string };
}

/**
 * Why a request may not be served, if there is a reason. `Origin` gives away a web page on another
 * site, and `Host` one whose name was made to resolve to this machine.
 */
export function objectionToVisitor(
  { headers, socket }: Visitor,
  remoteOk: boolean,
): string | undefined {
  const { host = 'localhost', origin } = headers;
  const own = URL.parse(`http://${host}`);
  if (!own) return 'the Host header is malformed';
  if (!remoteOk && !isLoopback(socket.remoteAddress ?? '')) {
    return 'this route answers only the machine that Flotilla runs on';
  }
  if (!remoteOk && !isLoopback(own.hostname)) {
    return 'the Host header must be localhost or a loopback address';
  }
  if (origin !== undefined && !originsOf(own).includes(origin)) {
    return 'requests from another Origin are refused';
  }
  return undefined;
}

function originsOf({ hostname, port }: URL): string[] {
  const names = LOCAL_NAMES.includes(hostname) ? LOCAL_NAMES : [hostname];
  return names.map((name) => new URL(`http://${name}:${port}`).origin);
}
