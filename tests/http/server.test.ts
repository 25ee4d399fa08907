import { once } from 'node:events';
import { request, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { startFleet } from '../../src-main/fleet.ts';
import { homeAt } from '../../src-main/base/home.ts';
import { DialIn } from '../support/dial-in.ts';
import { ADMIN_KEY } from '../support/fleet.ts';
import { temporaryFolder } from '../support/folder.ts';
import { AGENTS, startPlane } from '../wire/plane.ts';

const bearer = (key: string) => ({ authorization: `Bearer ${key}` });
const ADMIN = bearer(ADMIN_KEY);
const HANDSHAKE = {
  connection: 'Upgrade',
  upgrade: 'websocket',
  'sec-websocket-version': '13',
  'sec-websocket-key': Buffer.alloc(16).toString('base64'),
};

/** Unlike `fetch`, it may set any header. */
async function ask(url: string, line: string, headers: OutgoingHttpHeaders = {}, body?: string) {
  const [method, path] = line.split(' ');
  const sent = request(url, { method, path, headers }).end(body);
  const [response] = (await once(sent, 'response')) as [IncomingMessage];
  return { status: response.statusCode, body: await text(response) };
}

test('/health and /cp answer as the wire contract says', async () => {
  const { url } = await startPlane();
  const { key } = AGENTS.w1;
  for (const [line, headers, expected] of [
    ['GET /health', {}, { status: 200, body: 'ok' }],
    ['GET /health?x', { connection: 'Upgrade', upgrade: 'h2c' }, { status: 200, body: 'ok' }],
    ['HEAD /health', {}, { status: 200, body: '' }],
    ['POST /health', {}, { status: 405 }],
    ['GET /cp/', HANDSHAKE, { status: 404 }],
    ['GET /cp', {}, { status: 400 }],
    ['GET /cp', { ...HANDSHAKE, 'sec-websocket-key': '' }, { status: 400 }],
    ['GET /cp', HANDSHAKE, { status: 401, body: '' }],
    [`GET /cp?key=${key}`, HANDSHAKE, { status: 401 }],
    ['GET /cp', { ...HANDSHAKE, authorization: `bearer ${key}` }, { status: 401 }],
    ['GET /cp', { ...HANDSHAKE, authorization: `Bearer  ${key}` }, { status: 401 }],
    ['GET /cp', { ...HANDSHAKE, ...ADMIN }, { status: 401 }],
  ] as const) {
    expect(await ask(url, line, headers), line).toMatchObject(expected);
  }
});

describe('Origin and Host', () => {
  test('must be the server’s own, on every route', async () => {
    const { url, port } = await startPlane();
    for (const headers of [
      { origin: 'https://site.example' },
      { origin: 'null' },
      { origin: `http://127.0.0.1:${port + 1}` },
      { host: `site.example:${port}` },
      { host: `localhost.site.example:${port}`, origin: `http://localhost.site.example:${port}` },
    ]) {
      for (const line of ['GET /health', 'GET /api/status']) {
        expect(await ask(url, line, { ...ADMIN, ...headers })).toMatchObject({ status: 403 });
      }
      const upgrade = { ...HANDSHAKE, ...bearer(AGENTS.w1.key), ...headers };
      expect(await ask(url, 'GET /cp', upgrade)).toMatchObject({ status: 403 });
    }
    for (const headers of [
      { origin: url },
      { origin: `http://localhost:${port}` },
      { host: '[::1]' },
    ]) {
      expect(await ask(url, 'GET /health', headers)).toMatchObject({ status: 200 });
    }
  });

  test('allow_insecure_bind opens only /cp and /health to another Host', async () => {
    const { url } = await startPlane('allow_insecure_bind = true');
    const headers = { host: 'fleet.example' };
    using client = await DialIn.connect(url, AGENTS.w1.key, { headers });
    expect(client.socket.readyState).toBe(client.socket.OPEN);
    expect(await ask(url, 'GET /health', headers)).toMatchObject({ status: 200 });
    expect(await ask(url, 'GET /api/status', { ...ADMIN, ...headers })).toMatchObject({
      status: 403,
    });
    const page = { ...headers, origin: 'http://site.example' };
    expect(await ask(url, 'GET /health', page)).toMatchObject({ status: 403 });
  });
});

describe('/api', () => {
  test('takes the admin key, and an observer’s for the lobby alone', async () => {
    const { url } = await startPlane();
    for (const [line, headers, status] of [
      ['GET /api/status', {}, 401],
      ['GET /api/nothing', bearer('wrong'), 401],
      ['GET /api/control-plane/state', bearer(AGENTS.boss.key), 403],
      ['GET /api/lobby', bearer(AGENTS.eye.key), 200],
      ['GET /api/status', bearer(AGENTS.eye.key), 403],
      ['GET /api/nothing', ADMIN, 404],
      ['GET /api/delegations?limit=1', ADMIN, 200],
      ['POST /api/pause-all', ADMIN, 200],
    ] as const) {
      expect(await ask(url, line, headers), line).toMatchObject({ status });
    }
  });

  test('reads a body as JSON whatever its type, and names what is wrong with one', async () => {
    const plane = await startPlane();
    const worker = await plane.join('w1');
    const asCurlDoes = { ...ADMIN, 'content-type': 'application/x-www-form-urlencoded' };
    const post = (body: string) => ask(plane.url, 'POST /api/delegations', asCurlDoes, body);
    await post(`\ufeff${JSON.stringify({ target: { name: 'w1' }, prompt: 'a=b&c' })}\r\n`);
    expect(await worker.next('cp/delegate')).toMatchObject({ prompt: 'a=b&c' });
    for (const [body, status, cause] of [
      ['{"prompt":', 400, 'not JSON'],
      ['[]', 400, 'JSON object'],
      [' '.repeat(3 * 2 ** 20), 413, '2097152 bytes'],
    ] as const) {
      expect(await post(body)).toEqual({ status, body: expect.stringContaining(cause) });
    }
  });
});

test('a taken port is reported with a free one, which can then be used', async () => {
  const { port } = await startPlane();
  const home = homeAt(await temporaryFolder());
  const fleet = await startFleet({ home, env: process.env, port, allowRemote: false });
  await using _running = { [Symbol.asyncDispose]: () => fleet.stop() };
  const { listening: refused } = await fleet.operator.status.get();
  expect(refused).toMatchObject({ ok: false, error: expect.stringContaining('already in use') });
  const freePort = refused.ok ? 0 : refused.freePort!;
  await fleet.operator.status.listen({ port: freePort });
  expect(await ask(`http://127.0.0.1:${freePort}`, 'GET /health')).toMatchObject({ body: 'ok' });
});
