import {
  INTERNAL_ERROR,
  INVALID_PARAMS,
  ProtocolError,
  type CallToolRequest,
  type CallToolResult,
  type Tool as Listing,
} from '@modelcontextprotocol/server';
import type { Clock } from '../base/clock.ts';
import type { Log } from '../base/log.ts';
import { requireShallow } from '../base/nesting.ts';
import { Refusal } from '../base/refusal.ts';
import { excerpt } from '../base/truncate.ts';
import { realCall, SERVER_MARK, toolCall } from '../gate/tool-call.ts';
import { resultOf, type Invocation, type Tool, type ToolCaller, type ToolSource } from './tool.ts';

/** Most agents give up on a call after a silent minute. */
const PROGRESS_EVERY_MS = 10_000;

export interface DispatcherParts {
  readonly clock: Clock;
  readonly log: Log;
  readonly sources: readonly ToolSource[];
}

/** Finds the tool that a call names, and runs it behind its caller's gate. */
export class Dispatcher {
  readonly #parts: DispatcherParts;

  constructor(parts: DispatcherParts) {
    this.#parts = parts;
  }

  async list(caller: ToolCaller): Promise<Listing[]> {
    const lists = this.#parts.sources.map(async (source) => source.list(caller));
    return (await Promise.all(lists)).flat();
  }

  /** Rejects only with a `ProtocolError`. All that a model could act on is a result instead. */
  async call(
    params: CallToolRequest['params'],
    invocation: Invocation,
    requireRoom: () => void,
  ): Promise<CallToolResult> {
    const { caller, signal, progress } = invocation;
    const { tool: name, input } = realCall(params.name, params.arguments ?? {});
    using _stillHere = this.#parts.clock.every(PROGRESS_EVERY_MS, () => progress());
    let tool: Tool | undefined;
    try {
      requireRoom();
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

function resultOfRefusal(tool: string, { message }: Refusal): CallToolResult {
  const result = resultOf({ kind: 'error', message });
  // A client would hold our structure against the server's output schema, and show only the misfit.
  return tool.includes(SERVER_MARK) ? { content: result.content, isError: true } : result;
}
