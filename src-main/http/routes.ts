import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { ApiRoute, type ApiRouteOptions } from './api-route.ts';
import { sendText } from './exchange.ts';

export interface RouteParts extends ApiRouteOptions {
  readonly wire: {
    readonly healthy: boolean;
    upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void;
  };
  readonly mcp: Pick<Route, 'serve'>;
  readonly channels: Pick<Route, 'serve'>;
}

export interface Route {
  readonly path: RegExp;
  /** Absent if the route judges the method itself. */
  readonly methods?: readonly string[];
  readonly remote?: true;
  readonly serve: (request: IncomingMessage, response: ServerResponse) => void | Promise<void>;
  readonly upgrade?: RouteParts['wire']['upgrade'];
}

export function routesOf(parts: RouteParts): Route[] {
  const { wire, mcp, channels } = parts;
  const api = new ApiRoute(parts);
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
    { path: /^\/mcp$/, serve: mcp.serve.bind(mcp) },
    { path: /^\/hooks\//, serve: channels.serve.bind(channels) },
    { path: /^\/api(\/|$)/, serve: api.serve.bind(api) },
  ];
}
