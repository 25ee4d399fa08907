import { describe, expect, test } from 'vitest';
import { startPair } from '../a2a/harness.ts';
import { drive } from '../acp/harness.ts';
import { startBotApi, TOKEN } from '../channels/bot-api.ts';
import { startChannels } from '../channels/channel-fleet.ts';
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

test("Telegram: a group's members are heard and answered in their topic, and a linked channel is not", async () => {
  const api = await startBotApi();
  const source = { source: 'telegram', token: '${secret:bot}', apiRoot: api.url, chats: [1] };
  const fleet = await startChannels({ phone: { ...source, target: { name: 'helper' } } });
  await fleet.setSecret('bot', TOKEN);
  const topic = { is_topic_message: true, message_thread_id: 9, message_id: 0 };
  api.write(1, 'say channel', { sender_chat: { id: 5 }, is_automatic_forward: true });
  api.write(1, 'say admin', { ...topic, sender_chat: { id: 1 }, from: { is_bot: true } });
  api.write(1, 'say member', topic);
  await expect
    .poll(() => api.sent)
    .toMatchObject(['admin', 'member'].map((text) => ({ text, message_thread_id: 9 })));

  api.write(1, '', { text: undefined, migrate_to_chat_id: -1001, chat: { id: 1, type: 'group' } });
  await expect.poll(fleet.listing).toContain('Chat 1 is now -1001');
});
