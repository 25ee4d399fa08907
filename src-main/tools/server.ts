import type { IncomingMessage, ServerResponse } from 'node:http';
import { toNodeHandler, type NodeMcpRequestHandler } from '@modelcontextprotocol/node';
import {
  createMcpHandler,
  INTERNAL_ERROR,
  INVALID_PARAMS,
  McpServer,
  ProtocolError,
  SERVER_INFO_META_KEY,
  type AuthInfo,
  type CallToolRequest,
  type CallToolResult,
  type McpHttpHandler,
} from '@modelcontextprotocol/server';
import type { Bus } from '../base/bus.ts';
import type { Clock } from '../base/clock.ts';
import type { Log } from '../base/log.ts';
import { requireShallow } from '../base/nesting.ts';
import { Refusal } from '../base/refusal.ts';
import { excerpt } from '../base/truncate.ts';
import { realCall, SERVER_MARK, toolCall } from '../gate/tool-call.ts';
import { sendText } from '../http/exchange.ts';
import { Announcements } from './announcements.ts';
import { OpenCalls } from './open-calls.ts';
import { isOf2025, plainCallIn, type PlainCall } from './plain-call.ts';
import { progressReporter } from './progress.ts';
import { readJson } from './read-json.ts';
import { KEEP_ALIVE_MS, Reply } from './reply.ts';
import { resultOf, type Invocation, type Tool, type ToolCaller, type ToolSource } from './tool.ts';

/** Most agents give up on a call after a silent minute. */
const PROGRESS_EVERY_MS = 10_000;
const SERVER_INFO = { name: 'flotilla', version: '1' };

export interface ToolServerParts {
  readonly bus: Bus;
  readonly clock: Clock;
  readonly log: Log;
  readonly sources: readonly ToolSource[];
}

/** The library hands this from the HTTP request to the server that it makes for it. */
interface Credentials extends AuthInfo {
  readonly caller: ToolCaller;
}

/** Speaks MCP, in its 2025 versions and the newest. It keeps no sessions. */
export class ToolServer implements AsyncDisposable {
  readonly #parts: ToolServerParts;
  readonly #handler: McpHttpHandler;
  readonly #serve: NodeMcpRequestHandler;
  readonly #announcements: Announcements;
  readonly #subscription: Disposable;
  readonly #openCalls = new OpenCalls();

  constructor(parts: ToolServerParts) {
    this.#parts = parts;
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
    const answer = await this.#call(token, params, { caller, signal, progress }).then(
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
    server.setRequestHandler('tools/list', async () => {
      const lists = this.#parts.sources.map(async (source) => source.list(caller));
      return { tools: (await Promise.all(lists)).flat() };
    });
    server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
      using call = this.#openCalls.open(token, mcpReq.id);
      const signal = AbortSignal.any([mcpReq.signal, call.cancelled]);
      const progress = progressReporter(mcpReq._meta?.progressToken, (news) => {
        // It fails only when the client has gone, which the call learns from its signal.
        mcpReq.notify(news).catch(() => undefined);
      });
      return await this.#call(token, params, { caller, signal, progress });
    });
    server.setNotificationHandler('notifications/cancelled', ({ params }) => {
      this.#openCalls.cancel(token, params.requestId);
    });
    return mcp;
  }

  /** Rejects only with a `ProtocolError`. All that a model could act on is a result instead. */
  async #call(
    token: string,
    params: CallToolRequest['params'],
    invocation: Invocation,
  ): Promise<CallToolResult> {
    const { caller, signal, progress } = invocation;
    const { tool: name, input } = realCall(params.name, params.arguments ?? {});
    using _stillHere = this.#parts.clock.every(PROGRESS_EVERY_MS, () => progress());
    let tool: Tool | undefined;
    try {
      this.#openCalls.requireRoom(token);
      requireShallow(input, 'An argument');
      tool = await this.#find(name, caller);
      const act = tool.run.bind(tool, input, invocation);
      return await (caller.session?.useTool(toolCall(name, input), act, signal) ?? act());
    } catch (error) {
      if (!(error instanceof Refusal)) {
        if (!signal.aborted) this.#parts.log.error({ err: error, tool: name }, 'a tool failed');
        throw new ProtocolError(INTERNAL_ERROR, "It failed; see Flotilla's log.");
      }
      // MCP makes an unknown tool a protocol error. Inside `call_tool` it is only a wrong argument.
      const isUnknown = !tool && error.kind === 'not-found' && name === params.name;
      if (isUnknown) throw new ProtocolError(INVALID_PARAMS, error.message);
      return resultOfRefusal(name, error);
    }
  }

  async #find(name: string, caller: ToolCaller): Promise<Tool> {
    for (const source of this.#parts.sources) {
      const tool = await source.find(name, caller);
      if (tool) return tool;
    }
    throw new Refusal('not-found', `There is no tool "${excerpt(name)}".`);
  }
}

function inNewestForm(result: CallToolResult): object {
  const _meta = { ...result._meta, [SERVER_INFO_META_KEY]: SERVER_INFO };
  return { ...result, resultType: 'complete', _meta };
}

function resultOfRefusal(tool: string, { message }: Refusal): CallToolResult {
  const result = resultOf({ kind: 'error', message });
  // A client would hold our structure against the server's output schema, and show only the misfit.
  return tool.includes(SERVER_MARK) ? { content: result.content, isError: true } : result;
}
