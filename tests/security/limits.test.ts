// Each input past its limit, against one real `flotilla serve` whose heap is capped.
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { homeAt } from '../../src-main/base/home.ts';
import { packageRoot } from '../../src-main/base/programs.ts';
import { startAgent } from '../a2a/agent-server.ts';
import { listen } from '../gateway/harness.ts';
import { scriptedAgentCommand } from '../support/agents/index.ts';
import { DialIn, registration } from '../support/dial-in.ts';
import { ADMIN_KEY } from '../support/fleet.ts';
import { temporaryFolder } from '../support/folder.ts';
import { AGENTS, settingsWith } from '../wire/plane.ts';
import { cannedPeer, mcpOverHttp, USUAL } from './peers.ts';

const HEAP_MIB = 256;
const MIB = 2 ** 20;
const TOO_DEEP = 'limit of 128 levels';
const nested = (levels: number) => '['.repeat(levels) + ']'.repeat(levels);
const DEEP = nested(50_000);
const labels = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [n, 'a']));
const PROTO = JSON.parse('{"__proto__":"a"}') as object;

const home = homeAt(mkdtempSync(join(tmpdir(), 'flotilla-')));
let server: ChildProcess;
let url = '';
let names = 0;

beforeAll(async () => {
  mkdirSync(home.workspace, { recursive: true });
  writeFileSync(home.settingsFile, settingsWith(''));
  const cli = join(packageRoot, 'src-main/cli.ts');
  server = spawn(
    process.execPath,
    [`--max-old-space-size=${HEAP_MIB}`, cli, 'serve', '--port', '0'],
    {
      env: { ...process.env, FLOTILLA_HOME: home.root, FLOTILLA_ADMIN_KEY: ADMIN_KEY },
      stdio: ['ignore', 'pipe', 'ignore'],
    },
  );
  url = /http:\/\/[\d.:]+/.exec(String(await once(server.stdout!, 'data')))![0];
});

afterEach(async () => {
  expect(await send('GET', '/health')).toBe('200 ok');
});

afterAll(async () => {
  if (server.kill()) await once(server, 'exit');
  rmSync(home.root, { recursive: true, force: true });
});

/** Gives the status and the body. */
async function send(method: string, path: string, body?: string | object, headers = {}) {
  const response = await fetch(url + path, {
    method,
    headers: { authorization: `Bearer ${ADMIN_KEY}`, connection: 'close', ...headers },
    body: typeof body === 'object' ? JSON.stringify(body) : body,
  });
  return `${response.status} ${await response.text()}`;
}

async function create(path: string, body: object) {
  const answer = await send('POST', `/api/${path}`, body);
  expect(answer).toMatch(/^20/);
  return (JSON.parse(answer.slice('200 '.length)) as { id: string }).id;
}

async function add(unit: string, entry: object) {
  const name = `entry${++names}`;
  await create(unit, { name, ...entry });
  // Left in place, it would go on calling a port that another test may get.
  onTestFinished(async () => {
    await send('DELETE', `/api/${unit}/${name}`);
  });
  return name;
}

const reads = (path: string) => expect.poll(() => send('GET', `/api/${path}`), { timeout: 50_000 });

async function runAgent(entry: object, prompt = 'hello') {
  const agent = await add('agents', { recovery: { tries: 0 }, ...entry });
  return `sessions/${await create('sessions', { agent, prompt })}`;
}

function callTool(name: string, input: string) {
  const body = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"${name}","arguments":${input}}}`;
  return sendToMcp(body);
}

function sendToMcp(body: string) {
  return send('POST', '/mcp', body, {
    authorization: `Bearer ${AGENTS.boss.key}`,
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
  });
}

/** Answers with `start`, and then with `more` for as long as anybody reads. */
function flood(response: ServerResponse, type: string, start: string, more = 'x'.repeat(MIB)) {
  response.writeHead(200, { 'content-type': type }).write(start);
  const endless = new Readable({ read: () => void endless.push(more) });
  endless.pipe(response);
}

describe('HTTP', () => {
  const work = (more: object) => ({ target: { name: 'w1' }, prompt: 'p', ...more });

  test('headers', async () => {
    expect(await send('GET', '/health', undefined, { long: 'x'.repeat(17_000) })).toMatch(/^431/);
  });

  test.each([
    ['size', 'delegations', ' '.repeat(2 * MIB + 1), '413 .*2097152 bytes'],
    ['nesting', 'agents', `{"name":"a","env":${DEEP}}`, `400 .*${TOO_DEEP}`],
    ['labels', 'delegations', work({ target: { labels: labels(129) } }), '400 .*128 labels'],
    ['__proto__', 'delegations', work({ target: { labels: PROTO } }), '400 .*cannot be a label'],
    ['a name', 'agents', { name: 'a'.repeat(65), command: ['a'] }, '400 .*64'],
    ['keys', 'agents', { name: 'a', command: ['a'], env: labels(20_000) }, '400 .*5000 keys'],
    ['a glob', 'breakpoints', { path: 'a'.repeat(501) }, '400 .*500'],
    ['a note', 'inbox/a', { decision: 'deny', note: 'a'.repeat(10_001) }, '400 .*10000'],
  ])('a body of the API: %s', async (_, path, body, refusal) => {
    expect(await send('POST', `/api/${path}`, body)).toMatch(new RegExp(`^${refusal}`));
  });

  test('the length of a list', async () => {
    expect(await send('GET', '/api/delegations?limit=1001')).toMatch(/^400 .*1000/);
  });

  test('a secret and a webhook', async () => {
    expect(await send('PUT', '/api/secrets/a', { value: 'x'.repeat(16_385) })).toMatch(/^400 .*16/);
    const hook = { source: 'webhook', secret: '${secret:a}', target: { name: 'prod/w1' } };
    const name = await add('channels', hook);
    expect(await send('POST', `/hooks/${name}`, 'x'.repeat(131_073))).toMatch(/^413 .*131072/);
  });

  test('a call on /mcp', async () => {
    expect(await callTool('list_agents', `{"a":${DEEP}}`)).toContain(TOO_DEEP);
    expect(await sendToMcp(' '.repeat(4 * MIB + 1))).toMatch(/^413 .*4194304 bytes/);
  });
});

describe('/cp', () => {
  test('a frame, its nesting and its prompt', async () => {
    using boss = await DialIn.register(url, AGENTS.boss);
    using _worker = await DialIn.register(url, AGENTS.w1);
    boss.send(
      `{"jsonrpc":"2.0","id":99,"method":"cp/delegate","params":{"target":{"labels":{"a":${DEEP}}}}}`,
    );
    expect((await boss.take()).error?.code).toBe(-32602);
    const { error } = await boss.delegate('w1', { prompt: 'x'.repeat(MIB / 4 + 1) });
    expect(error?.message).toContain('max_prompt_bytes');
    boss.send('x'.repeat(MIB + 1));
    expect(await boss.closed).toMatchObject({ code: 1009 });
  });

  test.each([
    ['over 128 labels', labels(129)],
    ['over 1024 bytes', { a: 'x'.repeat(1025) }],
    ['__proto__ cannot be a label', PROTO],
    ['half a surrogate pair', { '\ud800': 'a' }],
  ])('%s', async (cause, given) => {
    using worker = await DialIn.connect(url, AGENTS.w2.key);
    const { error } = await worker.call('cp/register', registration(AGENTS.w2, { labels: given }));
    expect(error?.message).toContain(cause);
  });
});

test('calls at once on /mcp', async () => {
  using worker = await DialIn.register(url, AGENTS.big);
  const work = { target: { name: 'big' }, prompt: 'p', async: true };
  const [handle] = /[0-9a-f]{64}/.exec(await callTool('spawn_agent', JSON.stringify(work)))!;
  const check = JSON.stringify({ handle, wait_secs: 45 });
  const calls = Array.from({ length: 1025 }, () => callTool('check_delegation', check));
  expect(await Promise.race(calls)).toContain('limit of 1024 calls');
  worker.socket.terminate();
  await Promise.all(calls);
});

test('streams on /mcp', async () => {
  const closing = new AbortController();
  onTestFinished(() => closing.abort());
  const headers = { authorization: `Bearer ${AGENTS.boss.key}`, accept: 'text/event-stream' };
  const open = () => fetch(`${url}/mcp`, { headers, signal: AbortSignal.any([closing.signal]) });
  const answers = await Promise.all(Array.from({ length: 1025 }, open));
  const refused = answers.filter(({ ok }) => !ok);
  expect(refused.map(({ status }) => status)).toEqual([503]);
  expect(await refused[0]!.text()).toContain('limit of 1024 streams');
});

describe('files', () => {
  const laughs = Array.from(
    { length: 12 },
    (_, n) => `k${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`,
  );

  test.each([
    ['size', `# ${'x'.repeat(MIB / 4)}`, '256 KiB'],
    ['aliases', ['k0: &a0 lol', ...laughs].join('\n'), '100 uses'],
    ['keys', Object.keys(labels(30_000)).join(':\n'), '5000 keys'],
    ['nesting', `env: ${nested(4000)}`, 'nested too deeply'],
  ])('a registry file: %s', async (name, text, cause) => {
    mkdirSync(join(home.workspace, 'agents'), { recursive: true });
    writeFileSync(join(home.workspace, 'agents', `${name}.yaml`), text);
    await reads(`agents/${name}`).toContain(cause);
  });

  test.each([
    ['size', `# ${'x'.repeat(MIB)}`, `larger than ${MIB} bytes`],
    ['nesting', `a = ${DEEP}`, 'nested'],
    ['unclosed variables', `a = ${'${'.repeat(400_000)}`, 'invalid value'],
  ])('cp.toml: %s', async (_, text, cause) => {
    writeFileSync(home.settingsFile, text);
    await reads('status').toContain(cause);
  });
});

describe('local agents', () => {
  test.each([
    ['length', () => `"${'x'.repeat(16 * MIB)}"`, '16 MiB'],
    ['nesting', () => DEEP, TOO_DEEP],
  ])("a line of an agent's output: %s", async (_, result, cause) => {
    const { command } = await cannedPeer('acp', { 'session/prompt': result() });
    await reads(await runAgent({ command })).toContain(cause);
  });

  test("the rate of an agent's output", async () => {
    await reads(await runAgent({ command: scriptedAgentCommand }, 'flood')).toContain('flooded');
  });

  test("the length of a turn's answer", async () => {
    const SCRIPT_FILE = join(await temporaryFolder(), 'script');
    writeFileSync(SCRIPT_FILE, `say ${'x'.repeat(MIB)}\n`.repeat(17));
    const session = await runAgent({ command: scriptedAgentCommand, env: { SCRIPT_FILE } });
    await reads(session).toContain(`answer is over ${16 * MIB} characters`);
  });

  test('a glob that would take hours stops the call', async () => {
    const agent = await add('agents', { command: scriptedAgentCommand, approval: 'full' });
    await create('breakpoints', { agent, path: `${'*a'.repeat(12)}b` });
    const id = await create('sessions', { agent, prompt: `shell echo ${'a'.repeat(200)}` });
    await reads(`sessions/${id}`).toContain('"state":"paused"');
  });

  test("a model's reply", async () => {
    const comment = `: ${'x'.repeat(MIB)}\n\n`;
    const baseUrl = await listen((_, response) =>
      flood(response, 'text/event-stream', '', comment),
    );
    const model = { provider: 'openai-compatible', id: 'm', baseUrl };
    await reads(await runAgent({ model })).toContain(`limit of ${64 * MIB} bytes`);
  });
});

describe('servers', () => {
  const addServer = (entry: object) =>
    add('mcp-servers', { trust: 'trusted', outsideAgents: ['prod/boss'], ...entry });
  const tool = (name: string) => ({ name, inputSchema: { type: 'object' } });

  test.each([
    [
      'a deep result',
      { 'tools/call': `{"content":[],"structuredContent":{"a":${nested(500)}}}` },
      TOO_DEEP,
    ],
    [
      'a deep schema',
      {
        'tools/list': `{"tools":[{"name":"tool","inputSchema":{"type":"object","a":${nested(500)}}}]}`,
      },
      TOO_DEEP,
    ],
    ['many tools', { 'tools/list': { tools: Object.keys(labels(5001)).map(tool) } }, '5000 tools'],
  ])('an MCP server with %s', async (_, results, cause) => {
    const { command } = await cannedPeer('mcp', results);
    expect(await callTool(`${await addServer({ command })}__tool`, '{}')).toContain(cause);
  });

  test('an MCP server whose answer has no end', async () => {
    const address = await listen((_, response) => flood(response, 'application/json', '"'));
    expect(await callTool(`${await addServer({ url: address })}__tool`, '{}')).toContain(
      `${32 * MIB} bytes`,
    );
  });

  test('an MCP server whose announcement has no end', async () => {
    const hungUp = Promise.withResolvers();
    const address = await mcpOverHttp(
      () => ({ ...USUAL.mcp['tools/list'], content: [] }),
      (response) => flood(response.on('close', hungUp.resolve), 'text/event-stream', 'data: '),
    );
    const name = await addServer({ url: address });
    expect(await callTool(`${name}__tool`, '{}')).toContain('"content":[]');
    await hungUp.promise;
  });

  test('an MCP server whose list of tools has no last page', async () => {
    let pages = 0;
    const address = await mcpOverHttp(() => ({ tools: [], nextCursor: `${++pages}` }));
    expect(await callTool(`${await addServer({ url: address })}__tool`, '{}')).toContain('(64)');
  });

  test('a search of the tools', async () => {
    const tools = Object.keys(labels(100)).map(tool);
    await addServer({ command: (await cannedPeer('mcp', { 'tools/list': { tools } })).command });
    const search = (input: object) => callTool('search_tools', JSON.stringify(input));
    await expect.poll(() => search({ query: 'x'.repeat(501) })).toContain('<=500');
    expect(await search({ query: 'x', limit: 51 })).toContain('<=50');
  });

  test("an A2A card's skills, and the id of one", async () => {
    const { card, url: address } = await startAgent();
    const skill = card.skills[0]!;
    card.skills = ['x'.repeat(129), 'short'].map((id) => ({ ...skill, id }));
    await add('a2a-endpoints', { trust: 'trusted', url: address });
    await reads('lobby').toContain('"labels":{"skill":"short","skills":"short"}');

    card.skills = Object.keys(labels(501)).map((id) => ({ ...skill, id }));
    const name = await add('a2a-endpoints', { trust: 'trusted', url: address });
    await reads(`a2a-endpoints/${name}`).toContain('limit of 500 skills');
  });

  test('an A2A card that has no end', async () => {
    const address = await listen((_, response) => flood(response, 'application/json', '"'));
    const name = await add('a2a-endpoints', { trust: 'trusted', url: address });
    await reads(`a2a-endpoints/${name}`).toContain(`limit of ${MIB} bytes`);
  });

  test('an A2A answer that is deep, or has no end', async () => {
    const agent = await startAgent({ streaming: false, binding: 'HTTP+JSON' });
    const name = await add('a2a-endpoints', { trust: 'trusted', url: agent.url });
    await reads('lobby').toContain(`"name":"${name}"`);
    const deep = `{"message":{"messageId":"m","parts":[{"data":${DEEP}}]}}`;
    for (const [answer, cause] of [
      [(response: ServerResponse) => response.end(deep), TOO_DEEP],
      [(response: ServerResponse) => flood(response, 'application/json', '"'), `${8 * MIB} bytes`],
    ] as const) {
      agent.intercept = ({ method }, response, next) =>
        method === 'POST' ? answer(response) : next();
      const id = await create('delegations', { target: { name }, prompt: 'p' });
      await reads(`delegations/${id}`).toContain(cause);
    }
  });

  test('a Telegram answer that has no end', async () => {
    const apiRoot = await listen((_, response) => flood(response, 'application/json', '"'));
    await send('PUT', '/api/secrets/bot', { value: '1:stand-in-token' });
    const bot = { source: 'telegram', token: '${secret:bot}', apiRoot, chats: [1] };
    const name = await add('channels', { ...bot, target: { name: 'prod/w1' } });
    await reads(`channels/${name}`).toContain(`limit of ${16 * MIB} bytes`);
  });
});
