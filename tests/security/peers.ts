import { readFileSync, writeFileSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { listen } from '../gateway/harness.ts';
import { temporaryFolder } from '../support/folder.ts';

export const USUAL = {
  acp: {
    initialize: { protocolVersion: 1 },
    'session/new': { sessionId: 's' },
    'session/prompt': { stopReason: 'end_turn' },
  },
  mcp: {
    initialize: {
      protocolVersion: '2025-06-18',
      capabilities: { tools: {} },
      serverInfo: { name: 'canned', version: '1' },
    },
    'tools/list': { tools: [{ name: 'tool', inputSchema: { type: 'object' } }] },
  },
};

/** A peer that gives these results, by method. A string is sent as it is. */
export async function cannedPeer(protocol: keyof typeof USUAL, results: object = {}) {
  const file = join(await temporaryFolder(), 'answers');
  const texts = Object.entries<unknown>({ ...USUAL[protocol], ...results }).map(
    ([method, result]) => [method, typeof result === 'string' ? result : JSON.stringify(result)],
  );
  writeFileSync(file, JSON.stringify(Object.fromEntries(texts)));
  return {
    command: [process.execPath, join(import.meta.dirname, 'canned-peer.ts'), file],
    asked: () => readFileSync(`${file}.asked`, 'utf8'),
  };
}

/** An MCP server of 2025 that gives `result()` for every request after its greeting. */
export function mcpOverHttp(
  result: () => object,
  announce: (response: ServerResponse) => unknown = (response) => response.writeHead(405).end(),
) {
  return listen((request, response) => {
    if (request.method === 'GET') return void announce(response);
    void json(request).then((body) => {
      const { id, method } = body as { id?: number; method: string };
      if (method === 'server/discover') return response.writeHead(400).end();
      if (id === undefined) return response.writeHead(202).end();
      const answer = { id, result: method === 'initialize' ? USUAL.mcp.initialize : result() };
      return response
        .setHeader('content-type', 'application/json')
        .end(JSON.stringify({ jsonrpc: '2.0', ...answer }));
    });
  });
}
