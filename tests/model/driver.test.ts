import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { systemClock } from '../../src-main/base/clock.ts';
import type { Verdict } from '../../src-main/gate/call.ts';
import { agentSchema } from '../../src-main/runtimes/agent-schema.ts';
import { PROVIDER_NAMES } from '../../src-main/runtimes/model/providers.ts';
import { ModelRuntime } from '../../src-main/runtimes/model/runtime.ts';
import { RateLimited, type AgentUpdate } from '../../src-main/sessions/driver.ts';
import { failure, startModelServer, type ScriptedReply } from './model-server.ts';

const KEY = 'key-of-this-agent';
const silence: ScriptedReply = () => undefined;

async function start(provider: string, replies: ScriptedReply[], entry = {}, model = {}) {
  const server = await startModelServer(replies);
  const runtime = new ModelRuntime({
    clock: systemClock,
    expand: (text) => text.replace('${secret:key}', KEY),
    userEnvironment: () => Promise.resolve(process.env),
  });
  const updates: AgentUpdate[] = [];
  const ask = vi.fn(() => Promise.resolve<Verdict>({ decision: 'allow' }));
  const driver = runtime.starter(
    agentSchema.parse({
      name: 'model',
      model: { provider, id: 'm1', baseUrl: server.baseUrl, apiKey: '${secret:key}', ...model },
      ...entry,
    }),
  )({ session: 's', cwd: '/' }, { report: (update) => updates.push(update), ask, lost: vi.fn() });
  onTestFinished(() => driver.stop());
  return { driver, updates, ask, ...server };
}

describe.each(PROVIDER_NAMES)('%s', (provider) => {
  test('answers, counts tokens and keeps the context', async () => {
    const replies = [{ text: 'First answer' }, { text: 'Second answer' }];
    const { driver, updates, requests } = await start(provider, replies, {
      systemPrompt: 'Be brief',
    });
    expect(await driver.ready).toMatchObject({ gate: 'every-call' });
    expect((await driver.ready).payer).toMatch(/API key for 127\.0\.0\.1/);
    expect(await driver.prompt('One')).toBe('completed');
    await driver.prompt('Two');
    expect(updates).toContainEqual({ type: 'text', role: 'message', text: 'Second answer' });
    expect(updates.at(-1)).toEqual({ type: 'usage', usage: { tokens: 220 } });
    expect(requests[1]?.body).toMatch(/Be brief.*One.*First answer.*Two/);
    expect(JSON.stringify(requests[0]?.headers)).toContain(KEY);
  });

  test('calls no model that the gate has not allowed', async () => {
    const { driver, ask, requests } = await start(provider, [{ text: 'Hello' }]);
    ask.mockResolvedValueOnce({ decision: 'deny', note: '' });
    expect(await driver.prompt('One')).toBe('cancelled');
    expect(ask).toHaveBeenCalledWith(expect.objectContaining({ kind: 'think' }), expect.anything());
    expect(requests).toEqual([]);
  });

  test('tells the model of a tool that does not exist', async () => {
    const replies: ScriptedReply[] = [{ calls: [['made_up', {}]] }, { text: 'Sorry' }];
    const { driver, requests } = await start(provider, replies);
    expect(await driver.prompt('One')).toBe('completed');
    expect(requests[1]?.body).toMatch(/unavailable tool 'made_up'/);
  });

  test('hangs up on the model when stopped', async () => {
    const { driver, requests } = await start(provider, [silence]);
    const turn = driver.prompt('One');
    await expect.poll(() => requests).toHaveLength(1);
    await driver.stop();
    expect(await turn).toBe('cancelled');
    await expect.poll(() => requests[0]?.open).toBe(false);
  });

  test('reports a rate limit, and takes the same prompt again', async () => {
    const replies = [failure(429, 'Slow down', { 'retry-after': '7' }), { text: 'Hello' }];
    const { driver, requests } = await start(provider, replies);
    const error = await driver.prompt('One').catch((error: unknown) => error);
    expect(error).toBeInstanceOf(RateLimited);
    expect(error).toMatchObject({ retryAfterSecs: 7 });
    expect(await driver.prompt('One')).toBe('completed');
    expect(requests[1]?.body).toBe(requests[0]?.body);
  });

  test.each<[string, ScriptedReply, RegExp]>([
    ['a refused key', failure(401, `Bad ${KEY}`), /401 \(Bad \[key\]\).*model\.apiKey/],
    ['an unknown model', failure(404, 'No m1'), /404 \(No m1\).*model\.id/],
    ['a web page', (response) => response.end('<html>'), /no usable answer.*model\.baseUrl/],
    ['a dropped connection', (response) => response.destroy(), /no usable answer/],
  ])('names %s', async (_, reply, message) => {
    const { driver } = await start(provider, [reply]);
    await expect(driver.prompt('One')).rejects.toThrow(message);
  });

  test('names a silent server', async () => {
    const { driver } = await start(provider, [silence], { silenceTimeoutSecs: 0.2 });
    await expect(driver.prompt('One')).rejects.toThrow(/silent for 0.2 s/);
  });

  test('names a refused connection', async () => {
    const { driver, close } = await start(provider, []);
    close();
    await expect(driver.prompt('One')).rejects.toThrow(/127\.0\.0\.1.*ECONNREFUSED/);
  });
});

describe('keys', () => {
  const noKey = { apiKey: undefined };

  test('a stray key in the environment is never used', async () => {
    vi.stubEnv('ANTHROPIC_API_KEY', 'stray-key').stubEnv('OPENAI_API_KEY', 'stray-key');
    onTestFinished(() => void vi.unstubAllEnvs());
    const anthropic = await start('anthropic', [], {}, noKey);
    await expect(anthropic.driver.ready).rejects.toThrow(/no API key/);
    const local = await start('openai-compatible', [{ text: 'Hello' }], {}, noKey);
    await local.driver.prompt('One');
    expect(local.requests[0]?.headers.authorization).toBeUndefined();
  });

  test("the entry's env may hold the key", async () => {
    const env = { ANTHROPIC_API_KEY: '${secret:key}' };
    const { driver, requests } = await start('anthropic', [{ text: 'Hello' }], { env }, noKey);
    await driver.prompt('One');
    expect(requests[0]?.headers['x-api-key']).toBe(KEY);
  });
});

test.each([
  [{ preset: 'claude', model: { provider: 'anthropic', id: 'm' } }, /has no "preset"/],
  [{ preset: 'claude', model: 'opus' }, /use options/],
  [{ preset: 'claude', systemPrompt: 'Be brief' }, /only an agent with a "model"/],
])('refuses the entry %j', (entry, message) => {
  expect(agentSchema.safeParse({ name: 'a', ...entry }).error?.issues[0]?.message).toMatch(message);
});
