import type { Tool as Listing } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { Refusal } from '../../base/refusal.ts';
import { CALL_TOOL, SEARCH_TOOLS } from '../../gate/tool-call.ts';
import { defineTool, type Tool, type ToolCaller } from '../tool.ts';

const MAX_QUERY_CHARS = 500;
const MAX_MATCHES = 50;
const NAME_WEIGHT = 3;

const searchSchema = z.object({
  query: z.string().max(MAX_QUERY_CHARS).describe("A few words, or a server's name."),
  limit: z.int().min(1).max(MAX_MATCHES).default(10),
});

/** The server turns a well-formed call of this into a call of the real tool, before the gate. */
const callTool: Tool = {
  listing: {
    name: CALL_TOOL,
    description: `Calls a tool that ${SEARCH_TOOLS} found.`,
    inputSchema: {
      type: 'object',
      properties: {
        name: { type: 'string', description: 'Its name, as SERVER__TOOL.' },
        arguments: { type: 'object', description: 'As in its inputSchema.' },
      },
      required: ['name'],
    },
  },
  run() {
    throw new Refusal('invalid', 'name must be SERVER__TOOL, and arguments must be an object.');
  },
};

/** What stands in for a list that is too long, or not yet whole. */
export function searchThenCall(
  servers: readonly string[],
  listingsFor: (caller: ToolCaller) => Promise<Listing[]>,
): Tool[] {
  const search = defineTool(
    SEARCH_TOOLS,
    `Finds tools of these MCP servers: ${servers.join(', ')}. Use ${CALL_TOOL} to call one.`,
    searchSchema,
    async ({ query, limit }, caller) => {
      const matches = ranked(await listingsFor(caller), query);
      return { kind: 'tools', matches: matches.length, tools: matches.slice(0, limit) };
    },
  );
  return [search, callTool];
}

function ranked(listings: readonly Listing[], query: string): Listing[] {
  const words = query.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const hitsIn = (text: string): number => {
    const plain = text.toLowerCase();
    return words.filter((word) => plain.includes(word)).length;
  };
  return listings
    .map((listing) => {
      const { name, title = '', description = '' } = listing;
      return { listing, score: NAME_WEIGHT * hitsIn(name) + hitsIn(`${title} ${description}`) };
    })
    .filter(({ score }) => score > 0 || words.length === 0)
    .sort((a, b) => b.score - a.score)
    .map(({ listing }) => listing);
}
