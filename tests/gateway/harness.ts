import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import {
  Client,
  StreamableHTTPClientTransport,
  type ClientOptions,
} from '@modelcontextprotocol/client';
import { expect, onTestFinished } from 'vitest';
import { family } from '../sessions/family.ts';

export const programOf = (name: string) => [
  process.execPath,
  fileURLToPath(
    new URL(`../../node_modules/@modelcontextprotocol/${name}/dist/index.js`, import.meta.url),
  ),
];
export const EVERYTHING = programOf('server-everything');
const ODD = [process.execPath, join(import.meta.dirname, 'odd-server.ts')];

export const eventually = <Value>(read: () => Value | Promise<Value>) =>
  expect.poll(read, { interval: 20, timeout: 15_000 });

export function isRunning(pid: number | string) {
  try {
    return process.kill(Number(pid), 0);
  } catch {
    return false;
  }
}

export async function listen(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

async function connect(url: string, authorization: string, options?: ClientOptions) {
  const client = new Client({ name: 'test', version: '1' }, options);
  const requestInit = { headers: { authorization } };
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
  onTestFinished(() => client.close());
  return Object.assign(client, {
    names: async () => (await client.listTools()).tools.map(({ name }) => name),
    /** The text of a call's result. */
    text: async (name: string, input: Record<string, unknown> = {}) => {
      const { content } = await client.callTool({ name, arguments: input });
      return content.map((part) => (part.type === 'text' ? part.text : '')).join('');
    },
  });
}

/** A fleet whose servers are trusted and open to the key `editor`, unless a test says otherwise. */
export async function startGateway(agents: Record<string, object> = {}) {
  const fleet = await family(agents);
  const { operator, rest, root } = fleet;
  const { key } = await operator.keys.create({ name: 'editor', type: 'primary' });
  const diaryFile = join(root, 'diary');
  const entryOf = (name: string, fields: object) => ({
    name,
    trust: 'trusted',
    outsideAgents: ['editor'],
    ...fields,
  });
  const save = async (method: string, path: string, entry: object) => {
    const { status, body } = await rest(method, path, entry);
    expect(status, JSON.stringify(body)).toBeLessThan(300);
  };
  let lent = 0;
  return {
    ...fleet,
    key,
    odd: (fields: object = {}, env: object = {}) => ({
      command: ODD,
      env: { DIARY: diaryFile, ...env },
      ...fields,
    }),
    diary: () => (existsSync(diaryFile) ? readFileSync(diaryFile, 'utf8').trim().split('\n') : []),
    add: (name: string, fields: object) => save('POST', '/mcp-servers', entryOf(name, fields)),
    edit: (name: string, fields: object) =>
      save('PUT', `/mcp-servers/${name}`, entryOf(name, fields)),
    test: (fields: object) => rest('POST', '/mcp-servers/test', entryOf('draft', fields)),
    status: async (name: string) => (await rest('GET', `/mcp-servers/${name}`)).body.status,
    transcript: async (id: string) =>
      JSON.stringify((await rest('GET', `/sessions/${id}/transcript`)).body),
    outsider: (options?: ClientOptions, bearer = key) =>
      connect(`${fleet.url}/mcp`, `Bearer ${bearer}`, options),
    /** A client that calls as a running session of `boss`. */
    insider: async () => {
      const file = join(root, `lent-${lent++}`);
      const id = await fleet.run([`lend ${file}`, 'hang']);
      await eventually(() => existsSync(file) && readFileSync(file, 'utf8')).toBeTruthy();
      const { url, headers } = JSON.parse(readFileSync(file, 'utf8')) as {
        url: string;
        headers: [{ value: string }];
      };
      return Object.assign(await connect(url, headers[0].value), { id });
    },
  };
}
