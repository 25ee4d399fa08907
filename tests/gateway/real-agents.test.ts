import { existsSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { SessionView } from '../../src-main/api/views.ts';
import { VENDORS } from '../real-agents/expectations.ts';
import { INSTALL_TIMEOUT_MS, startRealFleet, type RealFleet } from '../support/real-agent.ts';
import { script } from '../support/scripted-model.ts';
import { programOf } from './harness.ts';

const PATIENCE = { timeout: 50_000, interval: 100 };
const given = { mcpServers: ['files'] };
let fleet: RealFleet;

beforeAll(async () => {
  fleet = await startRealFleet(
    Object.fromEntries(
      VENDORS.flatMap(([preset]) => [
        [`${preset}-call_tool`, { preset, ...given, maxListedTools: 0 }],
        [`${preset}-files__write_file`, { preset, ...given }],
      ]),
    ),
  );
  const command = [...programOf('server-filesystem'), fleet.home];
  await fleet.api('POST', '/mcp-servers', { name: 'files', command, trust: 'trusted' });
}, INSTALL_TIMEOUT_MS);
afterAll(() => fleet.stop());

// A call waits for the server's start and a list may not, so `call_tool` goes first.
const CASES = ['call_tool', 'files__write_file'].flatMap((mcp) =>
  VENDORS.map(([vendor, { search }]) => ({ vendor, mcp, search })),
);

test.each(CASES)(
  '$vendor: $mcp is held once, as the real tool',
  async ({ vendor, mcp, search }) => {
    const cwd = mkdtempSync(join(fleet.home, 'work-'));
    const write = { path: join(cwd, 'note'), content: 'hello' };
    const prompt = script(
      ...(search ? [{ name: search, input: { query: `select:mcp__flotilla__${mcp}` } }] : []),
      { mcp, input: mcp === 'call_tool' ? { name: 'files__write_file', arguments: write } : write },
      { recall: 'Succes+fully wrote' },
    );
    const agent = `${vendor}-${mcp}`;
    const { id } = await fleet.api<SessionView>('POST', '/sessions', { agent, prompt, cwd });
    const view = () => fleet.api<SessionView>('GET', `/sessions/${id}`);
    await expect
      .poll(view, PATIENCE)
      .toMatchObject({ held: [{ covers: 'Use files__write_file' }] });
    expect(existsSync(write.path)).toBe(false);
    await fleet.api('POST', `/inbox/${(await view()).held[0]!.id}`, { decision: 'allow' });
    await expect.poll(view, PATIENCE).toMatchObject({ state: 'completed' });
    expect(existsSync(write.path)).toBe(true);
    expect(JSON.stringify(await fleet.api('GET', `/sessions/${id}/transcript`))).toContain(
      'I recall Successfully wrote',
    );
  },
);
