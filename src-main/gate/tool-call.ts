import { randomUUID } from 'node:crypto';
import type { Call } from './call.ts';

/** A registered server's tools are named `SERVER__TOOL`; all others are the delegation tools. */
const SERVER_MARK = '__';

/** A call of a tool on Flotilla's own `/mcp`, as the gate sees it. */
export function toolCall(tool: string, input: unknown): Call {
  return {
    id: randomUUID(),
    kind: tool.includes(SERVER_MARK) ? 'other' : 'delegate',
    title: tool,
    paths: [],
    diffs: [],
    tool,
    input: JSON.stringify(input),
  };
}
