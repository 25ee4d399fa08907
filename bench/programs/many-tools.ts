// An MCP server on stdio. Argument: how many tools it has.
import { createInterface } from 'node:readline';

const tools = Array.from({ length: Number(process.argv[2]) }, (_, number) => ({
  name: `tool${number}`,
  description: `Looks up records of kind ${number} by a query, and gives the newest first.`,
  inputSchema: { type: 'object', properties: { query: { type: 'string' } } },
}));
const RESULTS: Record<string, object | undefined> = {
  initialize: {
    protocolVersion: '2025-11-25',
    capabilities: { tools: {} },
    serverInfo: { name: 'many', version: '1' },
  },
  'tools/list': { tools },
  'tools/call': { content: [{ type: 'text', text: 'Done.' }] },
};
const UNKNOWN = { code: -32601, message: 'Method not found' };

for await (const line of createInterface(process.stdin)) {
  const { id, method } = JSON.parse(line) as { id?: unknown; method: string };
  const result = RESULTS[method];
  if (id === undefined) continue;
  console.log(
    JSON.stringify({ jsonrpc: '2.0', id, ...(result ? { result } : { error: UNKNOWN }) }),
  );
}
