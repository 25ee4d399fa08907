import {
  Client,
  StreamableHTTPClientTransport,
  type ClientOptions,
} from '@modelcontextprotocol/client';
import { parse } from 'smol-toml';
import { expect, onTestFinished, test, vi } from 'vitest';
import { systemClock } from '../../src-main/base/clock.ts';
import { startTestFleet } from '../support/fleet.ts';

/** Connects with what the Keys screen gives to Codex. */
async function connect(options: ClientOptions = {}) {
  const fleet = await startTestFleet({ agents: { coder: { approval: 'ask' } } });
  const { mcp } = await fleet.operator.keys.create({ name: 'editor', type: 'primary' });
  const { url, http_headers: headers } = (
    parse(mcp!.codex) as {
      mcp_servers: { flotilla: { url: string; http_headers: Record<string, string> } };
    }
  ).mcp_servers.flotilla;
  const client = new Client({ name: 'editor', version: '1' }, options);
  await client.connect(
    new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }),
  );
  onTestFinished(() => client.close());
  return { ...fleet, client };
}

const VERSIONS: [string, ClientOptions][] = [
  ['2025-06-18', { supportedProtocolVersions: ['2025-06-18'] }],
  ['2025-11-25', { supportedProtocolVersions: ['2025-11-25'] }],
  ['2026-07-28', { versionNegotiation: { mode: 'auto' } }],
];

test.each(VERSIONS)(
  'MCP %s: a waiting call sends progress, then its outcome',
  async (version, options) => {
    const { client, operator } = await connect(options);
    expect(client.getNegotiatedProtocolVersion()).toBe(version);
    expect((await client.listTools()).tools.map(({ name }) => name)).toContain('spawn_agent');

    const every = vi.spyOn(systemClock, 'every');
    onTestFinished(() => every.mockRestore());
    const onprogress = vi.fn();
    const spawned = client.callTool(
      { name: 'spawn_agent', arguments: { target: { name: 'coder' }, prompt: 'shell true > a' } },
      { onprogress },
    );
    const inbox = async () => (await operator.inbox.list()).items;
    await expect.poll(inbox).toHaveLength(1);
    const [, tenSecondsPass] = every.mock.calls.find(([interval]) => interval === 10_000)!;
    tenSecondsPass();
    await expect.poll(() => onprogress).toHaveBeenCalled();
    await operator.inbox.decide({ id: (await inbox())[0]!.id, decision: 'allow' });
    expect((await spawned).structuredContent).toMatchObject({ status: 'completed' });
  },
);

test('an unknown tool is a protocol error, and a wrong argument is one that the model reads', async () => {
  const { client } = await connect();
  // The second has a field that sends it the library's way, past the path for plain calls.
  for (const request of [{ name: 'made_up' }, { name: 'made_up', unusual: true }]) {
    await expect(client.callTool(request)).rejects.toMatchObject({
      code: -32602,
      message: expect.stringContaining('There is no tool "made_up".') as string,
    });
  }
  expect(await client.callTool({ name: 'check_delegation' })).toMatchObject({
    isError: true,
    structuredContent: { kind: 'error' },
  });
});

test("only a primary's key comes with lines to paste", async () => {
  const { operator, url } = await connect();
  const { key, mcp } = await operator.keys.rotate({ namespace: 'local', name: 'editor' });
  for (const line of [mcp?.claude, mcp?.gemini]) {
    expect(line).toContain(`"${url}/mcp" --header "Authorization: Bearer ${key}"`);
  }
  expect((await operator.keys.create({ name: 'w', type: 'worker' })).mcp).toBeUndefined();
});
