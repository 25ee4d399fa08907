import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import type { Listening } from '../api/views.ts';
import type { Log } from '../base/log.ts';
import { isPortTaken } from '../base/probe-port.ts';
import { messageOf } from '../base/refusal.ts';
import { objectionToVisitor } from './access.ts';
import { limitConnections } from './connections.ts';
import { pathOf, refuseUpgrade, sendText } from './exchange.ts';
import { freePortAfter } from './free-port.ts';
import { routesOf, type Route, type RouteParts } from './routes.ts';

/** How long unfinished requests get at shutdown. */
const GRACE_MS = 1000;
const BOUNDS = {
  /** Room for thousands of agents, and within the 8,192 open files that Electron asks for. */
  maxConnections: 6000,
  maxHeaderSize: 16 * 1024,
  /** The milliseconds that a client may take to send its headers, and its whole request. */
  headersTimeout: 60_000,
  requestTimeout: 300_000,
  /** How late those two may be noticed. */
  connectionsCheckingInterval: 5000,
};
/** An address that stands for every interface is reached through loopback. */
const REACHED_AT: Readonly<Record<string, string>> = { '0.0.0.0': '127.0.0.1', '::': '::1' };

interface Options extends RouteParts {
  readonly log: Log;
  /** Lets the routes marked `remote` answer other machines and host names. */
  readonly allowRemote: boolean;
}

/** The fleet's one port, and who may call what on it. */
export class HttpServer implements AsyncDisposable {
  readonly #options: Options;
  readonly #routes: readonly Route[];
  readonly #server: Server;
  readonly #responses = new Set<ServerResponse>();

  constructor(options: Options, bounds: Partial<typeof BOUNDS> = {}) {
    const { maxConnections, ...requestBounds } = { ...BOUNDS, ...bounds };
    this.#options = options;
    this.#routes = routesOf(options);
    this.#server = createServer({
      ...requestBounds,
      // Some clients offer an upgrade to HTTP/2 with every request.
      shouldUpgradeCallback: (request) => this.#routeOf(request)?.upgrade !== undefined,
    });
    limitConnections(this.#server, maxConnections);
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
      const reason = isPortTaken(error)
        ? `port ${port} is already in use on ${host}`
        : messageOf(error);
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
    const objection = this.#objectionToVisitor(request, route);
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
    const objection = this.#objectionToVisitor(request, route);
    if (objection === undefined) route?.upgrade?.(request, socket, head);
    else refuseUpgrade(socket, 403, objection);
  }

  #routeOf(request: IncomingMessage): Route | undefined {
    const path = pathOf(request);
    return this.#routes.find((route) => route.path.test(path));
  }

  #objectionToVisitor(request: IncomingMessage, route: Route | undefined): string | undefined {
    return objectionToVisitor(request, this.#options.allowRemote && route?.remote === true);
  }
}
