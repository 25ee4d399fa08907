import { expect, test } from 'vitest';
import { startGateway } from './harness.ts';

const NEWEST = {
  headers: {
    'mcp-protocol-version': '2026-07-28',
    'mcp-method': 'tools/call',
    'mcp-name': 'odd__pid',
  },
  _meta: {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientCapabilities': {},
  },
};

test('the short way for a plain call answers as the library does', async () => {
  const fleet = await startGateway();
  await fleet.add('odd', fleet.odd());
  const post = async (body: string, headers: object) => {
    const response = await fetch(`${fleet.url}/mcp`, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${fleet.key}`,
        accept: 'application/json, text/event-stream',
        'content-type': 'application/json',
        ...headers,
      },
      body,
    });
    const text = await response.text();
    return [response.status, JSON.parse(/^data: (.+)$/m.exec(text)?.[1] ?? text) as unknown];
  };
  for (const [status, { headers = {}, _meta = {} }] of [
    [200, {}],
    [200, NEWEST],
    [400, { headers: { 'mcp-protocol-version': '1999-01-01' } }],
    [400, { headers: NEWEST.headers }],
    [400, { _meta: NEWEST._meta }],
    [400, { ...NEWEST, headers: { ...NEWEST.headers, 'mcp-name': 'other' } }],
  ] as [number, { headers?: object; _meta?: object }][]) {
    const bodyWith = (more: object) => {
      const params = { name: 'odd__pid', _meta, ...more };
      return JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params });
    };
    // A call with an unknown field goes to the library.
    const library = await post(bodyWith({ unusual: true }), headers);
    expect(library[0]).toBe(status);
    expect(await post(bodyWith({}), headers)).toEqual(library);
  }
  expect(await post('{', {})).toMatchObject([400, { error: { code: -32700 } }]);
});
