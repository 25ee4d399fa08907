import type { IncomingMessage, ServerResponse } from 'node:http';
import { toNodeHandler, type NodeMcpRequestHandler } from '@modelcontextprotocol/node';
import {
  createMcpHandler,
  McpServer,
  SERVER_INFO_META_KEY,
  type AuthInfo,
  type CallToolResult,
  type McpHttpHandler,
  type ProtocolError,
} from '@modelcontextprotocol/server';
import type { Bus } from '../base/bus.ts';
import { sendText } from '../http/exchange.ts';
import { Announcements } from './announcements.ts';
import { Dispatcher, type DispatcherParts } from './dispatcher.ts';
import { OpenCalls } from './open-calls.ts';
import { isOf2025, plainCallIn, type PlainCall } from './plain-call.ts';
import { progressReporter } from './progress.ts';
import { readJson } from './read-json.ts';
import { KEEP_ALIVE_MS, Reply } from './reply.ts';
import type { ToolCaller } from './tool.ts';

const SERVER_INFO = { name: 'flotilla', version: '1' };

export interface ToolServerParts extends DispatcherParts {
  readonly bus: Bus;
}

/** The library hands this from the HTTP request to the server that it makes for it. */
interface Credentials extends AuthInfo {
  readonly caller: ToolCaller;
}

/** Speaks MCP, in its 2025 versions and the newest. It keeps no sessions. */
export class ToolServer implements AsyncDisposable {
  readonly #parts: ToolServerParts;
  readonly #dispatcher: Dispatcher;
  readonly #handler: McpHttpHandler;
  readonly #serve: NodeMcpRequestHandler;
  readonly #announcements: Announcements;
  readonly #subscription: Disposable;
  readonly #openCalls = new OpenCalls();

  constructor(parts: ToolServerParts) {
    this.#parts = parts;
    this.#dispatcher = new Dispatcher(parts);
    const onerror = (error: Error): void => parts.log.debug({ err: error }, 'MCP request failed');
    this.#handler = createMcpHandler(({ authInfo }) => this.#serverFor(authInfo as Credentials), {
      onerror,
    });
    this.#serve = toNodeHandler(this.#handler, { onerror });
    this.#announcements = new Announcements(parts.clock);
    this.#subscription = parts.bus.on('tools.changed', () => {
      this.#handler.notify.toolsChanged();
      this.#announcements.toolsChanged();
    });
  }

  async serve(
    request: IncomingMessage,
    response: ServerResponse,
    token: string,
    caller: ToolCaller,
  ): Promise<void> {
    const { method, headers } = request;
    if (method === 'GET' && headers.accept?.includes('text/event-stream')) {
      if (isOf2025(headers)) this.#announcements.serve(response);
      else sendText(response, 400, 'there is no GET in this MCP-Protocol-Version');
      return;
    }
    const auth: Credentials = { token, clientId: '', scopes: [], caller };
    let body: unknown;
    if (method === 'POST') {
      body = await readJson(request, response);
      if (body === undefined) return;
    }
    const call = plainCallIn(headers, body);
    if (call) return this.#servePlain(call, auth, response);
    return this.#serve(Object.assign(request, { auth }), response, body);
  }

  [Symbol.asyncDispose](): Promise<void> {
    this.#subscription[Symbol.dispose]();
    this.#announcements[Symbol.dispose]();
    return this.#handler.close();
  }

  /** The library makes a server and several streams for each request, which costs more than a call. */
  async #servePlain(
    { id, params, newest }: PlainCall,
    { token, caller }: Credentials,
    response: ServerResponse,
  ): Promise<void> {
    if (response.destroyed) return;
    const reply = new Reply(response);
    using call = this.#openCalls.open(token, id);
    const signal = call.cancelled;
    const progress = progressReporter(params._meta?.progressToken, (news) => reply.send(news));
    using _keepAlive = this.#parts.clock.every(KEEP_ALIVE_MS, () => reply.keepAlive());
    response.once('close', call.cancel);
    const answer = await this.#dispatcher
      .call(params, { caller, signal, progress }, call.requireRoom)
      .then(
        (result) => ({ id, result: newest ? inNewestForm(result) : result }),
        (error: unknown) => {
          const { code, message } = error as ProtocolError;
          return { id, error: { code, message } };
        },
      );
    response.off('close', call.cancel);
    reply.end(answer);
  }

  #serverFor({ token, caller }: Credentials): McpServer {
    const mcp = new McpServer(SERVER_INFO);
    const { server } = mcp;
    // Plain handlers, since registering every tool for every request would cost more than the call.
    server.registerCapabilities({ tools: { listChanged: true } });
    server.setRequestHandler('tools/list', async () => ({
      tools: await this.#dispatcher.list(caller),
    }));
    server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
      using call = this.#openCalls.open(token, mcpReq.id);
      const signal = AbortSignal.any([mcpReq.signal, call.cancelled]);
      const progress = progressReporter(mcpReq._meta?.progressToken, (news) => {
        // It fails only when the client has gone, which the call learns from its signal.
        mcpReq.notify(news).catch(() => undefined);
      });
      return await this.#dispatcher.call(params, { caller, signal, progress }, call.requireRoom);
    });
    server.setNotificationHandler('notifications/cancelled', ({ params }) => {
      this.#openCalls.cancel(token, params.requestId);
    });
    return mcp;
  }
}

function inNewestForm(result: CallToolResult): object {
  const _meta = { ...result._meta, [SERVER_INFO_META_KEY]: SERVER_INFO };
  return { ...result, resultType: 'complete', _meta };
}
