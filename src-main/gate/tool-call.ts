import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Call, CallKind } from './call.ts';

/** A registered server's tools are named `SERVER__TOOL`; all others are Flotilla's own. */
export const SERVER_MARK = '__';
export const SEARCH_TOOLS = 'search_tools';
export const CALL_TOOL = 'call_tool';

const wrapped = z.object({
  name: z.string().includes(SERVER_MARK),
  arguments: z.record(z.string(), z.unknown()).default({}),
});

/** Sees through `call_tool`. The gate and `/mcp` both do so here, and so cannot disagree. */
export function realCall(tool: string, input: unknown): { tool: string; input: unknown } {
  const inner = tool === CALL_TOOL ? wrapped.safeParse(input).data : undefined;
  return inner ? { tool: inner.name, input: inner.arguments } : { tool, input };
}

/** A call of a tool on Flotilla's own `/mcp`, as the gate sees it. */
export function toolCall(name: string, given: unknown): Call {
  const { tool, input } = realCall(name, given);
  return {
    id: randomUUID(),
    kind: kindOf(tool),
    title: tool,
    paths: [],
    diffs: [],
    tool,
    hearsNote: true,
    input: JSON.stringify(input),
  };
}

function kindOf(tool: string): CallKind {
  if (tool.includes(SERVER_MARK)) return 'other';
  return tool === SEARCH_TOOLS || tool === CALL_TOOL ? 'think' : 'delegate';
}
