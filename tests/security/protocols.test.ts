import type { ContentBlock } from '@agentclientprotocol/sdk';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { Reporter } from '../../src-main/runtimes/acp/reporter.ts';
import type { AgentUpdate } from '../../src-main/sessions/driver.ts';
import { startAgent } from '../a2a/agent-server.ts';
import { startHost, startPair } from '../a2a/harness.ts';
import { drive } from '../acp/harness.ts';
import { startBotApi, TOKEN } from '../channels/bot-api.ts';
import { startChannels } from '../channels/channel-fleet.ts';
import { listen, startGateway } from '../gateway/harness.ts';
import { family } from '../sessions/family.ts';
import { cannedPeer } from './peers.ts';

describe('ACP', () => {
  test('an agent that does not declare MCP over HTTP is given no server and no token', async () => {
    const { command, asked } = await cannedPeer('acp');
    const { run, reaches } = await family({ boss: { command } });
    await reaches(await run(['hello']), 'completed');
    expect(asked()).toContain('"mcpServers":[]');
  });

  test.each([
    ['initialize', null],
    ['session/new', {}],
    ['session/prompt', null],
    ['session/prompt', { stopReason: 'error' }],
  ])('an answer to %s of %j is named as the fault', async (method, result) => {
    const { command } = await cannedPeer('acp', { [method]: result });
    await expect(drive({ command }).driver.prompt('hello')).rejects.toThrow(
      `answer to ${method} does not follow ACP`,
    );
  });

  test('an option of an unknown type is passed over', async () => {
    const configOptions = [{ id: 'heat', name: 'Heat', type: 'slider', currentValue: 3 }];
    const { command } = await cannedPeer('acp', {
      'session/new': { sessionId: 's', configOptions },
    });
    expect(await drive({ command }).driver.prompt('hello')).toBe('completed');
  });

  test('a new message starts a paragraph, and a resource keeps its address or its text', () => {
    let said = '';
    const report = (update: AgentUpdate) => (said += update.type === 'text' ? update.text : '|');
    const host = { report, ask: vi.fn(), lost: vi.fn() };
    const reporter = new Reporter(host, '/', {}, new AbortController().signal);
    const say = (messageId: string, content: ContentBlock) =>
      reporter.updated({ sessionUpdate: 'agent_message_chunk', messageId, content });
    say('a', { type: 'text', text: 'See ' });
    say('a', { type: 'resource_link', name: 'plan', uri: 'file:///plan.md' });
    say('b', { type: 'resource', resource: { uri: 'file:///note', text: 'A note' } });
    // After a call or a prompt, the turn starts the paragraph itself.
    reporter.updated({ sessionUpdate: 'tool_call', toolCallId: 't', title: 'Look' });
    say('c', { type: 'text', text: 'Seen' });
    reporter.turnStarted();
    say('d', { type: 'text', text: '.' });
    expect(said).toBe('See [plan](file:///plan.md)\n\nA note|Seen.');
  });
});

describe('MCP', () => {
  test("a GET is judged by its version, and the bearer's scheme may be in any case", async () => {
    const { url, key } = await startGateway();
    const statusFor = async (version: string) => {
      const headers = {
        authorization: `bearer  ${key}`,
        accept: 'text/event-stream',
        'mcp-protocol-version': version,
      };
      const response = await fetch(`${url}/mcp`, { headers });
      await response.body?.cancel();
      return response.status;
    };
    expect(await statusFor('2025-11-25')).toBe(200);
    expect(await statusFor('1999-01-01')).toBe(400);
  });

  test('a list that has expired is read again, and arguments in headers go to the server alone', async () => {
    const tools = ['query'];
    const inputSchema = z.object({ region: z.string().meta({ 'x-mcp-header': 'Region' }) });
    const handler = createMcpHandler(() => {
      const capabilities = { tools: { listChanged: false } };
      const server = new McpServer({ name: 'quiet', version: '1' }, { capabilities });
      for (const name of tools) server.registerTool(name, { inputSchema }, () => ({ content: [] }));
      return server;
    });
    const regions: unknown[] = [];
    const url = await listen((request, response) => {
      regions.push(request.headers['mcp-param-region']);
      void toNodeHandler(handler)(request, response);
    });
    const fleet = await startGateway();
    await fleet.add('db', { url });
    const client = await fleet.outsider();
    await client.text('db__query', { region: 'north' });
    expect(regions).toContain('north');
    tools.push('later');
    await expect.poll(client.names).toContain('db__later');
    expect(JSON.stringify(await client.listTools())).not.toContain('x-mcp-header');
  });
});

test('A2A: an address of another version is passed over, or named if there is no other', async () => {
  const [host, agent] = await Promise.all([startHost(), startAgent()]);
  const [ours] = agent.card.supportedInterfaces;
  const foreign = { ...ours, protocolBinding: 'HTTP+JSON', protocolVersion: '2.0' };
  const testWith = async (card: object) => {
    agent.intercept = ({ url }, response, next) =>
      url.endsWith('.json') ? response.json(card) : next();
    return JSON.stringify((await host.test({ url: agent.url })).body);
  };
  expect(await testWith({ ...agent.card, supportedInterfaces: [foreign, ours] })).toContain(
    'A2A 1.0 over JSONRPC',
  );
  expect(await testWith({ ...agent.card, supportedInterfaces: [foreign] })).toContain(
    'speaks A2A 2.0',
  );
});

test('A2A: a task that went on by itself after a sign-in gives its result, and gets no reply', async () => {
  const { host, agent } = await startPair({ streaming: false, binding: 'HTTP+JSON' });
  const task = { id: 't', contextId: 'c', status: { state: 'TASK_STATE_AUTH_REQUIRED' } };
  const artifacts = [{ artifactId: 'a', parts: [{ text: 'done' }] }];
  let messages = 0;
  agent.intercept = ({ method, url }, response, next) => {
    if (!url.includes('/service/')) next();
    else if (method === 'POST' && ++messages) response.json({ task });
    else response.json({ ...task, artifacts, status: { state: 'TASK_STATE_COMPLETED' } });
  };
  const id = await host.delegate('hello');
  await host.operator.inbox.decide({ id: (await host.question()).id, decision: 'allow' });
  expect(await host.outcome(id)).toMatchObject({ status: 'completed', result: 'done' });
  expect(messages).toBe(1);
});

test("Telegram: a group's members are heard and answered in their topic, and a channel and its readers are not", async () => {
  const api = await startBotApi();
  const source = { source: 'telegram', token: '${secret:bot}', apiRoot: api.url, chats: [1] };
  const fleet = await startChannels({ phone: { ...source, target: { name: 'helper' } } });
  await fleet.setSecret('bot', TOKEN);
  const topic = { is_topic_message: true, message_thread_id: 9, message_id: 0 };
  api.write(1, 'say channel', { sender_chat: { id: 5 }, is_automatic_forward: true });
  api.write(1, 'say stranger', { chat: { id: 1, type: 'supergroup', is_direct_messages: true } });
  api.write(1, 'say admin', { ...topic, sender_chat: { id: 1 }, from: { is_bot: true } });
  api.write(1, 'say member', topic);
  await expect
    .poll(() => api.sent)
    .toMatchObject(['admin', 'member'].map((text) => ({ text, message_thread_id: 9 })));

  api.write(1, '', { text: undefined, migrate_to_chat_id: -1001, chat: { id: 1, type: 'group' } });
  await expect.poll(fleet.listing).toContain('Chat 1 is now -1001');
});
