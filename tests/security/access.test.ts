import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { family, FULL } from '../sessions/family.ts';
import { DialIn } from '../support/dial-in.ts';
import { ADMIN_KEY, type TestFleet } from '../support/fleet.ts';
import { routesOf } from '../support/routes.ts';
import { AGENTS, settingsWith, startPlane } from '../wire/plane.ts';

const OPEN_TO_OBSERVERS = ['GET /events', 'GET /lobby'];

/** One for each route, so that a new route is covered as soon as it is there. */
const requestsFor = ({ api }: TestFleet) =>
  routesOf(api).map((route) => route.replace(/\{.*?\}/g, 'x'));

async function statusOf(url: string, line: string, key: string, headers = {}) {
  const [method, path] = line.split(' ');
  const response = await fetch(url + path!, {
    method,
    headers: { authorization: `Bearer ${key}`, ...headers },
  });
  await response.body?.cancel();
  return response.status;
}

async function fleetWithToken() {
  const fleet = await family({ boss: FULL }, settingsWith(''));
  const file = join(fleet.root, 'lent');
  const id = await fleet.run([`lend ${file}`, 'think-until never']);
  await expect.poll(() => existsSync(file) && readFileSync(file, 'utf8')).toContain('Bearer');
  return { ...fleet, id, token: /Bearer ([^"]+)/.exec(readFileSync(file, 'utf8'))![1]! };
}

test("no agent's key or token opens a route of the API, and an observer's only its lobby and events", async () => {
  const fleet = await fleetWithToken();
  const routes = requestsFor(fleet);
  expect(routes).toContain('POST /inbox/x');
  const openTo = async (key: string) => {
    const open = [];
    for (const route of routes) {
      const status = await statusOf(`${fleet.url}/api`, route, key);
      if (status !== 401 && status !== 403) open.push(route);
    }
    return open.sort();
  };
  for (const key of [fleet.token, AGENTS.boss.key, AGENTS.w1.key, '']) {
    expect(await openTo(key)).toEqual([]);
  }
  expect(await openTo(AGENTS.eye.key)).toEqual(OPEN_TO_OBSERVERS);
});

test("a session's token opens /mcp alone, and only while the session lasts", async () => {
  const { url, token, id, sessions } = await fleetWithToken();
  const listen = () => statusOf(url, 'GET /mcp', token, { accept: 'text/event-stream' });
  expect(await listen()).toBe(200);
  await expect(DialIn.connect(url, token)).rejects.toThrow('401');
  await sessions.cancel({ id });
  expect(await listen()).toBe(401);
});

test('a web page gets nothing from any route, even with a key, and no leave to try', async () => {
  const { url } = await startPlane();
  const page = { origin: 'https://site.example', 'access-control-request-method': 'POST' };
  for (const [path, key] of [
    ['/api/pause-all', ADMIN_KEY],
    ['/mcp', AGENTS.boss.key],
    ['/hooks/any', ADMIN_KEY],
  ] as const) {
    for (const method of ['OPTIONS', 'GET', 'POST']) {
      const headers = { ...page, authorization: `Bearer ${key}` };
      const response = await fetch(url + path, { method, headers });
      expect(await response.text()).toContain('another Origin');
      expect(response.headers.has('access-control-allow-origin')).toBe(false);
    }
  }
});

test('one namespace cannot list, target, cancel, answer or watch another', async () => {
  const [chief, watcher] = (['primary', 'observer'] as const).map((type) => ({
    key: `dev-${type}-key-0123456789`,
    namespace: 'dev',
    name: `dev-${type}`,
    type,
  }));
  const plane = await startPlane(settingsWith('', [chief!, watcher!]));
  using stranger = await DialIn.register(plane.url, chief!);
  using eye = await DialIn.register(plane.url, watcher!);
  const authorization = `Bearer ${watcher!.key}`;
  const stream = await fetch(`${plane.url}/api/events`, { headers: { authorization } });
  const boss = await plane.join('boss');
  const worker = await plane.join('w1', { labels: { skill: 'build', note: 'unseen' } });
  const { result } = await boss.delegate('w1', { delegation_id: 'unseen', prompt: 'unseen' });
  const work = { delegation_id: 'unseen', admission: (result as { admission: number }).admission };

  for (const target of [{ name: 'w1' }, { name: 'prod/w1' }, { labels: { skill: 'build' } }]) {
    expect((await stranger.delegate('', { target })).error?.code).toBe(-32004);
  }
  const neighbour = await plane.join('outsider');
  await stranger.call('cp/cancel', { ...work, reason: 'no' });
  await neighbour.call('cp/delegate_result', { ...work, status: 'completed', result: 'forged' });
  await worker.call('cp/delegate_result', { ...work, status: 'completed', result: 'unseen' });
  expect(await boss.next('cp/delegate_result')).toMatchObject({ result: 'unseen' });

  const overMcp = async (name: string, input: object) => {
    const params = { name, arguments: input };
    const response = await fetch(`${plane.url}/mcp`, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${chief!.key}`,
        accept: 'application/json, text/event-stream',
        'content-type': 'application/json',
      },
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params }),
    });
    return response.text();
  };
  const across = { target: { name: 'prod/w1' }, prompt: 'p', async: true };
  expect(await overMcp('spawn_agent', across)).toContain('"isError":true');

  await stranger.delegate('outsider', { prompt: 'the last event' });
  let streamed = '';
  for await (const text of stream.body!.pipeThrough(new TextDecoderStream())) {
    if ((streamed += text).includes('the last event')) break;
  }
  for (const view of [
    streamed,
    await overMcp('list_agents', {}),
    await stranger.call('cp/list_agents'),
    await eye.unread(),
    await plane.rest('GET', '/lobby?namespace=prod', undefined, watcher!.key),
  ]) {
    expect(JSON.stringify(view)).toContain('outsider');
    expect(JSON.stringify(view)).not.toMatch(/unseen|w1-1|boss/);
  }
});
