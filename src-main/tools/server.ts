import type { IncomingMessage, ServerResponse } from 'node:http';
import { toNodeHandler, type NodeMcpRequestHandler } from '@modelcontextprotocol/node';
import {
  createMcpHandler,
  McpServer,
  type AuthInfo,
  type CallToolRequest,
  type CallToolResult,
  type McpHttpHandler,
  type ServerContext,
} from '@modelcontextprotocol/server';
import type { Clock } from '../base/clock.ts';
import type { Log } from '../base/log.ts';
import { Refusal } from '../base/refusal.ts';
import { excerpt } from '../base/truncate.ts';
import { toolCall } from '../gate/tool-call.ts';
import { OpenCalls } from './open-calls.ts';
import { resultOf, type Tool, type ToolCaller, type ToolSource } from './tool.ts';

/** Most agents give up on a call after a silent minute. */
const PROGRESS_EVERY_MS = 10_000;
const SERVER_INFO = { name: 'flotilla', version: '1' };

export interface ToolServerParts {
  readonly clock: Clock;
  readonly log: Log;
  readonly sources: readonly ToolSource[];
}

/** The library hands this from the HTTP request to the server that it makes for it. */
interface Credentials extends AuthInfo {
  readonly caller: ToolCaller;
}

/** Speaks MCP, in its 2025 versions and the newest. It keeps nothing between requests. */
export class ToolServer implements AsyncDisposable {
  readonly #parts: ToolServerParts;
  readonly #handler: McpHttpHandler;
  readonly #serve: NodeMcpRequestHandler;
  readonly #openCalls = new OpenCalls();

  constructor(parts: ToolServerParts) {
    this.#parts = parts;
    const onerror = (error: Error): void => parts.log.debug({ err: error }, 'MCP request failed');
    this.#handler = createMcpHandler(({ authInfo }) => this.#serverFor(authInfo as Credentials), {
      onerror,
    });
    this.#serve = toNodeHandler(this.#handler, { onerror });
  }

  serve(
    request: IncomingMessage,
    response: ServerResponse,
    token: string,
    caller: ToolCaller,
  ): Promise<void> {
    const auth: Credentials = { token, clientId: '', scopes: [], caller };
    return this.#serve(Object.assign(request, { auth }), response);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#handler.close();
  }

  #serverFor({ token, caller }: Credentials): McpServer {
    const mcp = new McpServer(SERVER_INFO);
    const { server } = mcp;
    // Plain handlers, since registering every tool for every request would cost more than the call.
    server.registerCapabilities({ tools: {} });
    server.setRequestHandler('tools/list', async () => ({
      tools: (await this.#toolsFor(caller)).map(({ listing }) => listing),
    }));
    server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
      using call = this.#openCalls.open(token, mcpReq.id);
      using _progress = this.#reportProgress(mcpReq);
      return await this.#call(params, caller, AbortSignal.any([mcpReq.signal, call.cancelled]));
    });
    server.setNotificationHandler('notifications/cancelled', ({ params }) => {
      this.#openCalls.cancel(token, params.requestId);
    });
    return mcp;
  }

  async #toolsFor(caller: ToolCaller): Promise<Tool[]> {
    return (await Promise.all(this.#parts.sources.map(async (source) => source(caller)))).flat();
  }

  async #call(
    { name, arguments: input = {} }: CallToolRequest['params'],
    caller: ToolCaller,
    signal: AbortSignal,
  ): Promise<CallToolResult> {
    try {
      const tool = (await this.#toolsFor(caller)).find(({ listing }) => listing.name === name);
      if (!tool) throw new Refusal('not-found', `There is no tool "${excerpt(name)}".`);
      const act = (): Promise<CallToolResult> => tool.run(input, caller, signal);
      return await (caller.session?.useTool(toolCall(name, input), act, signal) ?? act());
    } catch (error) {
      if (error instanceof Refusal) return resultOf({ kind: 'error', message: error.message });
      if (!signal.aborted) this.#parts.log.error({ err: error, tool: name }, 'a tool failed');
      throw error;
    }
  }

  #reportProgress({ _meta, notify }: ServerContext['mcpReq']): Disposable | undefined {
    const progressToken = _meta?.progressToken;
    if (progressToken === undefined) return undefined;
    let progress = 0;
    return this.#parts.clock.every(PROGRESS_EVERY_MS, () => {
      const params = { progressToken, progress: ++progress };
      // It fails only when the client has gone, which the call learns from its signal.
      notify({ method: 'notifications/progress', params }).catch(() => undefined);
    });
  }
}
