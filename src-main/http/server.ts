import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import type { Listening } from '../api/views.ts';
import type { Log } from '../base/log.ts';
import { messageOf } from '../base/refusal.ts';
import { objectionTo } from './access.ts';
import { ApiRoute, type ApiRouteOptions } from './api-route.ts';
import { pathOf, refuseUpgrade, sendText } from './exchange.ts';

/** How long unfinished requests get at shutdown. */
const GRACE_MS = 1000;
const MAX_HEADER_BYTES = 16 * 1024;
/** How long a client may take to send its headers, and its whole request. */
const HEADERS_TIMEOUT_MS = 60_000;
const REQUEST_TIMEOUT_MS = 300_000;
/** How many ports after a taken one are tried for a suggestion. */
const NEARBY_PORTS = 10;
/** An address that stands for every interface is reached through loopback. */
const REACHED_AT: Readonly<Record<string, string>> = { '0.0.0.0': '127.0.0.1', '::': '::1' };

interface Options extends ApiRouteOptions {
  readonly wire: {
    readonly healthy: boolean;
    upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void;
  };
  readonly mcp: Pick<Route, 'serve'>;
  readonly channels: Pick<Route, 'serve'>;
  readonly log: Log;
  /** Lets the routes marked `remote` answer other machines and host names. */
  readonly allowRemote: boolean;
}

interface Route {
  readonly path: RegExp;
  /** Absent if the route judges the method itself. */
  readonly methods?: readonly string[];
  readonly remote?: true;
  readonly serve: (request: IncomingMessage, response: ServerResponse) => void | Promise<void>;
  readonly upgrade?: Options['wire']['upgrade'];
}

function routesOf(options: Options): Route[] {
  const { wire } = options;
  const api = new ApiRoute(options);
  return [
    {
      path: /^\/health$/,
      methods: ['GET', 'HEAD'],
      remote: true,
      serve: (_, response): void => {
        if (wire.healthy) sendText(response, 200, 'ok');
        else sendText(response, 503, 'leases and deadlines are not being swept');
      },
    },
    {
      path: /^\/cp$/,
      methods: ['GET'],
      remote: true,
      serve: (_, response): void => {
        sendText(response, 400, '/cp takes WebSocket connections only');
      },
      upgrade: wire.upgrade.bind(wire),
    },
    { path: /^\/mcp$/, serve: options.mcp.serve.bind(options.mcp) },
    { path: /^\/hooks\//, serve: options.channels.serve.bind(options.channels) },
    { path: /^\/api(\/|$)/, serve: api.serve.bind(api) },
  ];
}

/** The fleet's one port, and who may call what on it. */
export class HttpServer implements AsyncDisposable {
  readonly #options: Options;
  readonly #routes: readonly Route[];
  readonly #server: Server;
  readonly #responses = new Set<ServerResponse>();

  constructor(options: Options) {
    this.#options = options;
    this.#routes = routesOf(options);
    this.#server = createServer({
      maxHeaderSize: MAX_HEADER_BYTES,
      headersTimeout: HEADERS_TIMEOUT_MS,
      requestTimeout: REQUEST_TIMEOUT_MS,
      // Some clients offer an upgrade to HTTP/2 with every request.
      shouldUpgradeCallback: (request) => this.#routeOf(request)?.upgrade !== undefined,
    });
    this.#server.on('request', (request, response) => void this.#serve(request, response));
    this.#server.on('upgrade', this.#upgrade.bind(this));
    this.#server.on('error', (error) => {
      options.log.warn(`HTTP server: ${error.message}`);
    });
  }

  /** Never throws, and may be called again. Connections to an earlier port stay open. */
  async listen(host: string, port: number): Promise<Listening> {
    this.stopAccepting();
    try {
      await once(this.#server.listen(port, host), 'listening');
    } catch (error) {
      const taken = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
      const reason = taken ? `port ${port} is already in use on ${host}` : messageOf(error);
      return { ok: false, port, error: reason, freePort: await freePortAfter(host, port) };
    }
    const bound = this.#server.address() as AddressInfo;
    const address = REACHED_AT[bound.address] ?? bound.address;
    const url = `http://${isIPv6(address) ? `[${address}]` : address}:${bound.port}`;
    return { ok: true, port: bound.port, url };
  }

  stopAccepting(): void {
    if (this.#server.listening) this.#server.close();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.stopAccepting();
    const signal = AbortSignal.timeout(GRACE_MS);
    await Promise.allSettled([...this.#responses].map((each) => once(each, 'close', { signal })));
    this.#server.closeAllConnections();
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    this.#responses.add(response);
    response.once('close', () => this.#responses.delete(response));
    response.setHeader('x-content-type-options', 'nosniff');
    try {
      await this.#dispatch(request, response);
    } catch (error) {
      this.#options.log.warn({ err: error, path: pathOf(request) }, 'HTTP request failed');
      if (response.headersSent) response.destroy();
      else sendText(response, 500, 'the request failed; the log says why');
    }
  }

  async #dispatch(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const route = this.#routeOf(request);
    const objection = this.#objectionTo(request, route);
    if (objection !== undefined) {
      sendText(response, 403, objection);
    } else if (!route) {
      sendText(response, 404, 'not found');
    } else if (route.methods?.includes(request.method ?? '') === false) {
      sendText(response.setHeader('allow', route.methods.join(', ')), 405, 'method not allowed');
    } else {
      await route.serve(request, response);
    }
  }

  #upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void {
    const route = this.#routeOf(request);
    const objection = this.#objectionTo(request, route);
    if (objection === undefined) route?.upgrade?.(request, socket, head);
    else refuseUpgrade(socket, 403, objection);
  }

  #routeOf(request: IncomingMessage): Route | undefined {
    const path = pathOf(request);
    return this.#routes.find((route) => route.path.test(path));
  }

  #objectionTo(request: IncomingMessage, route: Route | undefined): string | undefined {
    return objectionTo(request, this.#options.allowRemote && route?.remote === true);
  }
}

async function freePortAfter(host: string, taken: number): Promise<number | undefined> {
  const nearby = Array.from({ length: NEARBY_PORTS }, (_, index) => taken + 1 + index);
  for (const port of [...nearby, 0]) {
    try {
      await using probe = createServer();
      await once(probe.listen(port, host), 'listening');
      return (probe.address() as AddressInfo).port;
    } catch {
      continue;
    }
  }
  return undefined;
}
