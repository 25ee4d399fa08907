import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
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
