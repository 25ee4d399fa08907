import type { IncomingMessage, ServerResponse } from 'node:http';
import { bearerOf } from '../base/bearer.ts';
import type { Bus } from '../base/bus.ts';
import type { Clock } from '../base/clock.ts';
import type { Log } from '../base/log.ts';
import { sendText } from '../http/exchange.ts';
import type { Identity } from '../plane/identity.ts';
import type { Sessions } from '../sessions/sessions.ts';
import type { Gateway } from './gateway/gateway.ts';
import type { ToolServer } from './server.ts';
import type { ToolCaller } from './tool.ts';

export interface McpRouteParts {
  readonly bus: Bus;
  readonly gateway: Gateway;
  readonly clock: Clock;
  readonly log: Log;
  readonly sessions: Sessions;
  readonly authenticate: (key: string) => Identity | undefined;
}

/** `/mcp`: finds out who is calling, and leaves the rest to a server that is loaded on first use. */
export class McpRoute implements AsyncDisposable {
  readonly #parts: McpRouteParts;
  #server?: Promise<ToolServer>;

  constructor(parts: McpRouteParts) {
    this.#parts = parts;
  }

  async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { sessions, authenticate } = this.#parts;
    const bearer = bearerOf(request) ?? '';
    const pass = async (caller: ToolCaller): Promise<void> => {
      const server = await (this.#server ??= this.#load());
      await server.serve(request, response, bearer, caller);
    };

    const session = sessions.byToken(bearer);
    if (session) return pass({ delegator: session.delegator, session });
    const identity = authenticate(bearer);
    if (identity?.type === 'primary') {
      return pass({ delegator: sessions.delegatorFor(identity), outsider: identity });
    }
    if (identity) {
      sendText(response, 403, `/mcp takes a primary's key, and this is a ${identity.type}'s`);
    } else {
      response.setHeader('www-authenticate', 'Bearer');
      sendText(response, 401, `send a primary's key as "Authorization: Bearer"`);
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await (await this.#server)?.[Symbol.asyncDispose]();
  }

  async #load(): Promise<ToolServer> {
    const { ToolServer } = await import('./server.ts');
    const { delegationTools } = await import('./delegation-tools.ts');
    const { GatewaySource } = await import('./gateway/source.ts');
    const { gateway, clock } = this.#parts;
    const sources = [delegationTools, new GatewaySource(gateway, clock)];
    return new ToolServer({ ...this.#parts, sources });
  }
}
