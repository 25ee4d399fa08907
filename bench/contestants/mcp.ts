import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Agent, request, type IncomingMessage } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import type { Contestant } from '../measure.ts';

// The least that an MCP client can do, so that the figures hold no library's choice of transport.

const VERSION = '2025-11-25';
const NEWEST = '2026-07-28';
const CLIENT = { name: 'bench', version: '1' };
const HELLO = { protocolVersion: VERSION, capabilities: {}, clientInfo: CLIENT };

type Exchange = (method: string, params: object) => Promise<string>;
let lastId = 0;

function frame(method: string, params: object): string {
  return JSON.stringify({ jsonrpc: '2.0', id: ++lastId, method, params });
}

function echoing(name: string, exchange: Exchange, _meta?: object): Contestant {
  return {
    name,
    async ask(message) {
      const answer = await exchange('tools/call', { name, arguments: { message }, _meta });
      const { result } = JSON.parse(answer) as { result?: { content: { text: string }[] } };
      return result?.content[0]?.text.replace('Echo: ', '') ?? answer;
    },
  };
}

export async function overStdio(
  owner: AsyncDisposableStack,
  [program = '', ...args]: readonly string[],
): Promise<Contestant> {
  const child = spawn(program, args, { stdio: ['pipe', 'pipe', 'ignore'] });
  owner.defer(() => void child.kill());
  const lines = createInterface({ input: child.stdout });
  const exchange: Exchange = async (method, params) => {
    child.stdin.write(`${frame(method, params)}\n`);
    return String(await once(lines, 'line'));
  };
  await exchange('initialize', HELLO);
  return echoing('echo', exchange);
}

export async function overHttp(
  owner: AsyncDisposableStack,
  url: string,
  { tool = 'echo', authorization = '', newest = false },
): Promise<Contestant> {
  const agent = new Agent({ keepAlive: true });
  owner.defer(() => agent.destroy());
  const headers: Record<string, string> = {
    authorization,
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
    'mcp-protocol-version': newest ? NEWEST : VERSION,
    ...(newest && { 'mcp-method': 'tools/call', 'mcp-name': tool }),
  };
  const exchange: Exchange = async (method, params) => {
    const sent = request(url, { method: 'POST', agent, headers }).end(frame(method, params));
    const [reply] = (await once(sent, 'response')) as [IncomingMessage];
    const session = reply.headers['mcp-session-id'];
    if (session) headers['mcp-session-id'] = String(session);
    const body = await text(reply);
    return /^data: (.+)$/m.exec(body)?.[1] ?? body;
  };
  if (newest) {
    return echoing(tool, exchange, {
      'io.modelcontextprotocol/protocolVersion': NEWEST,
      'io.modelcontextprotocol/clientInfo': CLIENT,
      'io.modelcontextprotocol/clientCapabilities': {},
    });
  }
  await exchange('initialize', HELLO);
  return echoing(tool, exchange);
}
