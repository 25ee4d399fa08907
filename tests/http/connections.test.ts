import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { connect } from 'node:net';
import type { Duplex } from 'node:stream';
import { pino } from 'pino';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { Api } from '../../src-main/api/index.ts';
import { HttpServer } from '../../src-main/http/server.ts';

const head = (line: string, ...headers: string[]) =>
  [`${line} HTTP/1.1`, 'host: localhost', ...headers, '', ''].join('\r\n');
const HEALTH = head('GET /health');
const STREAM = head('GET /mcp');
const UPGRADE = head('GET /cp', 'connection: upgrade', 'upgrade: websocket');
const REFUSED_UPGRADE = UPGRADE.replace('/cp', '/cp?refuse');
const HALF_A_BODY = `${head('POST /hooks/a', 'content-length: 2', 'expect: 100-continue')}{`;

/** The real server with small bounds. `/cp` echoes, `/mcp` streams, and a hook waits for its body. */
async function startServer(bounds: ConstructorParameters<typeof HttpServer>[1]) {
  const upgrade = ({ url }: IncomingMessage, socket: Duplex) => {
    socket.on('error', () => undefined).write('upgraded');
    // It stays open, as when the peer leaves the refusal unread.
    if (url?.endsWith('refuse')) socket.end('refused');
    else socket.pipe(socket);
  };
  const stream = (_: IncomingMessage, response: ServerResponse) => void response.write('streaming');
  const server = new HttpServer(
    {
      ...{ api: {} as Api, adminKey: 'unused', authenticate: () => undefined, allowRemote: false },
      log: pino({ enabled: false }),
      wire: { healthy: true, upgrade },
      mcp: { serve: stream },
      channels: { serve: (request) => void request.resume() },
    },
    bounds,
  );
  onTestFinished(() => server[Symbol.asyncDispose]());
  const { port } = await server.listen('127.0.0.1', 0);

  /** Connects, sends some text, and waits for the start of the answer. */
  return async (text = '', answer = '') => {
    const allowHalfOpen = text === REFUSED_UPGRADE;
    const socket = connect({ port, host: '127.0.0.1', allowHalfOpen }).on('error', () => undefined);
    onTestFinished(() => void socket.destroy());
    let heard = '';
    socket.on('data', (data) => (heard += data.toString()));
    const closed = new Promise((resolve) => socket.once('close', () => resolve(heard)));
    const say = async (words: string, expected: string) => {
      if (words) socket.write(words);
      await expect.poll(() => heard, { interval: 2 }).toContain(expected);
    };
    await once(socket, 'connect');
    await say(text, answer);
    return { socket, closed, say };
  };
}

test('at the limit, idle connections give way to a newcomer, the longest idle first', async () => {
  const open = await startServer({ maxConnections: 6 });
  const agent = await open(UPGRADE, 'upgraded');
  const reader = await open(STREAM, 'streaming');
  const idlers = [
    await open(),
    await open('GET /hea'),
    await open(HALF_A_BODY, '100 Continue'),
    await open(HEALTH, '200 OK'),
  ];
  for (const idler of idlers) {
    await open(STREAM, 'streaming');
    await idler.closed;
  }
  await agent.say('still here', 'still here');
  expect(reader.socket.closed).toBe(false);
});

test('a refused upgrade that lingers gives way too', async () => {
  const open = await startServer({ maxConnections: 1 });
  await open(REFUSED_UPGRADE, 'refused');
  expect(await (await open(head('GET /health', 'connection: close'))).closed).toContain('200 OK');
});

test('with none idle, a newcomer is told the limit, until a connection has closed', async () => {
  const open = await startServer({ maxConnections: 2 });
  const agent = await open(UPGRADE, 'upgraded');
  await open(STREAM, 'streaming');
  expect(await (await open()).closed).toMatch(/^HTTP\/1.1 503 .*limit of 2 connections/s);
  agent.socket.end();
  const lastRequest = head('GET /health', 'connection: close');
  await expect.poll(async () => (await open(lastRequest)).closed).toContain('200 OK');
});

test('a request that stops half way gets 408, while a stream and an agent stay', async () => {
  const bounds = { headersTimeout: 400, requestTimeout: 500, connectionsCheckingInterval: 20 };
  const open = await startServer(bounds);
  // A stalled machine can time these two out before they are heard, so they may try again.
  const lasting = (text: string, answer: string) =>
    vi.waitFor(() => open(text, answer), { timeout: 50_000 });
  const agent = await lasting(UPGRADE, 'upgraded');
  const reader = await lasting(STREAM, 'streaming');
  for (const { closed } of [await open(), await open('GET /hea'), await open(HALF_A_BODY)]) {
    expect(await closed).toContain('408 Request Timeout');
  }
  await agent.say('still here', 'still here');
  expect(reader.socket.closed).toBe(false);
});
