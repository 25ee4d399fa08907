import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { RequestListener } from 'node:http';
import { join } from 'node:path';
import { Client, type ClientOptions } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { eventually, EVERYTHING, listen, startGateway } from './harness.ts';

const VERSIONS: [string, ClientOptions][] = [
  ['2025-06-18', { supportedProtocolVersions: ['2025-06-18'] }],
  ['2026-07-28', { versionNegotiation: { mode: 'auto' } }],
];

async function everythingOnHttp(port = '0') {
  const program = join(import.meta.dirname, 'everything-on-http.ts');
  const child = spawn(process.execPath, [program], { env: { PORT: port } });
  const exited = once(child, 'exit');
  const stop = async () => {
    child.kill();
    await exited;
  };
  onTestFinished(stop);
  const address = String((await once(child.stderr, 'data'))[0]).trim();
  return { url: new URL(`http://${address}/mcp`), stop };
}

describe.each(VERSIONS)('a client of MCP %s', (_version, options) => {
  test('gets from server-everything what it would get directly', async () => {
    const direct = new Client({ name: 'direct', version: '1' });
    const [command = '', ...args] = EVERYTHING;
    onTestFinished(() => direct.close());
    const [fleet] = await Promise.all([
      startGateway(),
      direct.connect(new StdioClientTransport({ command, args, stderr: 'ignore' })),
    ]);
    await fleet.add('all', { command: EVERYTHING });
    const client = await fleet.outsider(options);
    for (const [name, input] of Object.entries({
      'get-tiny-image': {},
      'get-structured-content': { location: 'Chicago' },
      'get-annotated-message': { messageType: 'error', includeImage: true },
      'get-resource-links': { count: 2 },
      'get-sum': { a: 'one' },
    })) {
      expect(await client.callTool({ name: `all__${name}`, arguments: input })).toMatchObject(
        await direct.callTool({ name, arguments: input }),
      );
    }
    const onprogress = vi.fn();
    await client.callTool(
      { name: 'all__trigger-long-running-operation', arguments: { duration: 0.2, steps: 2 } },
      { onprogress },
    );
    expect(onprogress).toHaveBeenCalledWith({ progress: 1, total: 2 });
  });

  test('hears of new tools, and can cancel a call', async () => {
    const fleet = await startGateway();
    let heard: string[] = [];
    const onChanged = (_error: unknown, tools: { name: string }[] | null) => {
      heard = tools?.map(({ name }) => name) ?? [];
    };
    const listChanged = { tools: { onChanged, debounceMs: 0 } };
    const client = await fleet.outsider({ ...options, listChanged });
    await fleet.add('odd', fleet.odd());
    await eventually(() => heard).toContain('odd__grow');
    await client.text('odd__grow');
    await eventually(() => heard).toContain('odd__grown');

    const cancel = new AbortController();
    const waiting = client.callTool({ name: 'odd__wait', arguments: { path: '/never' } }, cancel);
    await eventually(fleet.diary).toContain('waiting');
    cancel.abort();
    await expect(waiting).rejects.toThrow();
    await eventually(fleet.diary).toContain('cancelled');

    await fleet.edit('odd', fleet.odd({ enabled: false }));
    await eventually(() => heard).not.toContain('odd__grow');
  });
});

test('a server gets only the variables in its entry, and agents see none of their secrets', async () => {
  vi.stubEnv('STRAY_KEY', 'stray-stray');
  vi.stubEnv('GIVEN_KEY', 'given-given');
  onTestFinished(() => void vi.unstubAllEnvs());
  const fleet = await startGateway();
  await fleet.operator.secrets.set({ name: 'token', value: 'hunter2-hunter2' });
  const env = { A: '${secret:token}', B: 'key=${GIVEN_KEY}', C: '${HOME}' };
  expect((await fleet.test({ command: EVERYTHING, env })).body.error).toContain(
    'not in its grants',
  );
  await fleet.add('all', { command: EVERYTHING, env, grants: ['secrets'] });
  const seen = JSON.parse(await (await fleet.outsider()).text('all__get-env')) as object;
  expect(seen).toMatchObject({ A: '[secret]', B: 'key=[secret]', C: process.env.HOME });
  expect(seen).not.toHaveProperty('STRAY_KEY');
});

test('server-everything on HTTP: Test shows its tools, and calls outlive its restarts', async () => {
  const [fleet, first] = await Promise.all([startGateway(), everythingOnHttp()]);
  const entry = { url: first.url.href };
  expect((await fleet.test(entry)).body).toMatchObject({
    ok: true,
    groups: [{ items: expect.arrayContaining([expect.objectContaining({ id: 'echo' })]) as [] }],
  });
  await fleet.add('all', entry);
  const client = await fleet.outsider();
  const echo = () => client.text('all__echo', { message: 'hi' });
  expect(await echo()).toBe('Echo: hi');
  await first.stop();
  const second = await everythingOnHttp(first.url.port);
  expect(await echo()).toBe('Echo: hi');
  const started = Promise.withResolvers();
  const cutShort = client.callTool(
    { name: 'all__trigger-long-running-operation', arguments: { duration: 100, steps: 1000 } },
    { onprogress: started.resolve },
  );
  await started.promise;
  await second.stop();
  expect(await cutShort).toEqual({ isError: true, content: [expect.anything()] });
  expect(await echo()).toContain('cannot be reached');
  expect(await fleet.status('all')).toMatchObject({ reachability: 'unreachable' });
});

test('headers go to the registered origin alone, here a server of the newest version', async () => {
  const elsewhere = vi.fn<RequestListener>((_request, response) => response.end());
  const away = await listen(elsewhere);
  const tools = ['hello'];
  const handler = createMcpHandler(() => {
    const server = new McpServer({ name: 'newest', version: '1' });
    for (const name of tools) {
      server.registerTool(name, {}, () => ({ content: [{ type: 'text', text: name }] }));
    }
    return server;
  });
  const serve = toNodeHandler(handler);
  const origin = await listen((request, response) => {
    const location = { '/moved': '/mcp', '/away': away }[request.url ?? ''];
    if (location) response.writeHead(307, { location }).end();
    else if (request.headers.authorization === 'Bearer hunter2') void serve(request, response);
    else response.writeHead(401).end();
  });
  const fleet = await startGateway();
  await fleet.operator.secrets.set({ name: 'token', value: 'hunter2' });
  const auth = { headers: { Authorization: 'Bearer ${secret:token}' }, grants: ['secrets'] };
  expect((await fleet.test({ url: `${origin}/mcp` })).body.error).toContain('401. Check headers');
  expect((await fleet.test({ url: `${origin}/away`, ...auth })).body.error).toContain(away);
  expect(elsewhere).not.toHaveBeenCalled();

  await fleet.add('new', { url: `${origin}/moved`, ...auth });
  const client = await fleet.outsider();
  expect(await client.text('new__hello')).toBe('hello');
  tools.push('later');
  handler.notify.toolsChanged();
  await eventually(client.names).toContain('new__later');
});

test('a program that speaks only the newest version serves a 2025 client', async () => {
  const fleet = await startGateway();
  const program = `
    import { McpServer } from '@modelcontextprotocol/server';
    import { serveStdio } from '@modelcontextprotocol/server/stdio';
    import { z } from 'zod';
    serveStdio(() => {
      const server = new McpServer({ name: 'newest', version: '1' });
      const outputSchema = z.array(z.int());
      server.registerTool('count', { outputSchema }, () => ({ content: [], structuredContent: [1] }));
      return server;
    }, { legacy: 'reject' });`;
  await fleet.add('new', { command: [process.execPath, '-e', program], cwd: import.meta.dirname });
  const client = await fleet.outsider();
  await eventually(client.names).toContain('new__count');
  expect((await client.callTool({ name: 'new__count' })).structuredContent).toEqual({
    result: [1],
  });
});
