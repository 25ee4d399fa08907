import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { scriptedAgentCommand } from '../../tests/support/agents/index.ts';
import { until } from '../../tests/support/until.ts';
import { serve, type Api } from '../contestants/local.ts';
import { overHttp, overStdio } from '../contestants/mcp.ts';
import { ADDRESS, launch, temporaryFolder } from '../launch.ts';
import { measure, type Contestant } from '../measure.ts';
import { inTurns } from '../rounds.ts';
import type { Row, Scenario } from './scenario.ts';

const EVERYTHING = '../../node_modules/@modelcontextprotocol/server-everything/dist/index.js';
const COMMAND = [process.execPath, join(import.meta.dirname, EVERYTHING)];
const LOAD = { kibibytes: 1, inFlight: 1 };
const PATIENCE = { timeout: 30_000, interval: 50 };

export const gateway: Scenario = {
  title: 'A tool call through the gateway and the gate',
  async run({ rounds, seconds }) {
    await using owned = new AsyncDisposableStack();
    const folder = await temporaryFolder(owned);
    const address = await launch(owned, ['tests/gateway/everything-on-http.ts'], ADDRESS, {
      PORT: '0',
    });
    const serverUrl = `http://${address}/mcp`;
    const { api } = await serve(owned, { FLOTILLA_HOME: join(folder, 'home') });
    await api('/mcp-servers', { name: 'stdio', command: COMMAND, trust: 'trusted' });
    await api('/mcp-servers', { name: 'HTTP', url: serverUrl, trust: 'trusted' });
    const { url, authorization } = await borrowSession(api, join(folder, 'lent'));
    const direct = {
      stdio: await overStdio(owned, COMMAND),
      HTTP: await overHttp(owned, serverUrl, {}),
    };

    const median = async (contestant: Contestant): Promise<number> =>
      (await measure(contestant, LOAD, seconds)).median;
    const rows: Row[] = [];
    for (const [server, bare] of Object.entries(direct)) {
      for (const newest of [false, true]) {
        const tool = `${server}__echo`;
        const through = await overHttp(owned, url, { tool, authorization, newest });
        const times = await inTurns(rounds, {
          bare: () => median(bare),
          flotilla: () => median(through),
        });
        rows.push({
          work: `A tool call through the gateway: ${server} server, MCP ${newest ? 2026 : 2025}`,
          unit: 'ms',
          figures: times.flotilla,
          against: 'Direct',
          baseline: times.bare,
          goal: { times: 1, plus: 1 },
        });
      }
    }
    return rows;
  },
};

/** Starts a turn that never ends, and gives the means to call `/mcp` as its agent. */
async function borrowSession(
  api: Api,
  file: string,
): Promise<{ url: string; authorization: string }> {
  await api('/agents', {
    name: 'caller',
    command: scriptedAgentCommand,
    approval: 'full',
    mcpServers: ['stdio', 'HTTP'],
    limits: { calls: Number.MAX_SAFE_INTEGER },
  });
  await api('/sessions', { agent: 'caller', prompt: `lend ${file}\nhang` });
  const lent = await until(() => readFile(file, 'utf8').catch(() => ''), PATIENCE);
  const { url, headers } = JSON.parse(lent) as { url: string; headers: [{ value: string }] };
  return { url, authorization: headers[0].value };
}
