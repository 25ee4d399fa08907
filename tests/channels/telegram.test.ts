import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CONFLICT, failure, startBotApi, TOKEN } from './bot-api.ts';
import { startChannels } from './channel-fleet.ts';

async function startPhone(more: object = {}, token = TOKEN) {
  const api = await startBotApi();
  const source = { source: 'telegram', token: '${secret:bot}', apiRoot: api.url, chats: [1, 2] };
  const phone = { name: 'phone', ...source, target: { name: 'helper' }, ...more };
  const fleet = await startChannels({ phone });
  await fleet.setSecret('bot', token);
  /** Waits for the latest message to a chat to match, and gives its buttons' data by label. */
  const hears = async (chat: number, words: string) => {
    const last = () =>
      api.sent.findLast((each) => each.chat_id === chat && each.text.includes(words));
    await expect.poll(last).toBeDefined();
    return Object.fromEntries(last()!.buttons.map((button) => [button.text, button.callback_data]));
  };
  return { api, fleet, phone, hears };
}

test('only people in listed chats are heard, and a chat keeps its session over a restart', async () => {
  const { api, fleet, hears } = await startPhone();
  api.write(3, 'say stranger');
  api.write(1, 'say bot', { from: { is_bot: true } });
  api.write(1, 'say one', { message_id: 1 });
  api.write(1, 'say two');
  await hears(1, 'two');
  await fleet.stop();

  api.write(1, 'say one', { message_id: 1 });
  api.write(1, 'say three');
  const again = await startChannels({}, { root: fleet.root });
  await again.setSecret('bot', TOKEN);
  await hears(1, 'three');
  expect(api.sent.map(({ text }) => text)).toEqual(['one', 'two', 'three']);
  expect((await again.operator.sessions.list()).items).toMatchObject([
    { turns: 3, confinement: { approval: 'read-only' } },
  ]);
  expect((await again.operator.inbox.list()).items).toEqual([]);
});

test('a chat is still confined when its agent has crashed and come back', async () => {
  const { api, fleet, hears } = await startPhone();
  api.write(1, 'crash');
  api.write(1, 'read ../home/elsewhere\nsay tried');
  await hears(1, 'tried');
  expect(await fleet.transcripts()).toMatch(/Restarting.*This work is confined/);
});

test('a chat gets a new session when its rights are lowered', async () => {
  const { api, fleet, phone, hears } = await startPhone({ rights: 'unconfined' });
  api.write(1, 'write a x\nsay one');
  await hears(1, 'one');
  await fleet.rest('PUT', '/channels/phone', { ...phone, rights: 'read-only' });
  api.write(1, 'write b x\nsay two');
  await hears(1, 'two');
  expect(['a', 'b'].filter((name) => existsSync(join(fleet.cwd, name)))).toEqual(['a']);
});

test('a long answer arrives whole and plain, through a 429 and a 502', async () => {
  const { api } = await startPhone();
  api.faults.sendMessage.push(
    failure(502, 'Bad Gateway'),
    failure(429, 'Too Many Requests', { retry_after: 3 }),
  );
  const text = `<b>*xy*${'🚢'.repeat(4500)}`;
  api.write(1, `say ${text}`);
  await expect.poll(() => api.texts(1).join('') === text).toBe(true);
  expect(api.sent.map((each) => each.parse_mode)).toEqual([undefined, undefined, undefined]);
});

test('a chat allows its own calls, and only those that it was shown whole', async () => {
  const { api, fleet, hears } = await startPhone({ rights: 'ask' });
  api.write(1, `shell touch a\nwrite b ${'x'.repeat(13_000)}\nsay over`);
  const { Allow } = await hears(1, '\n\ntouch a');
  api.press(2, Allow!);
  await hears(2, 'no longer waits');
  expect(existsSync(join(fleet.cwd, 'a'))).toBe(false);
  api.press(1, Allow!);

  const buttons = await hears(1, 'cannot be shown whole');
  expect(Object.keys(buttons)).toEqual(['Deny']);
  api.press(1, buttons.Deny!.replace('Deny', 'Allow'));
  api.press(1, buttons.Deny!);
  await hears(1, 'over');
  expect(['a', 'b'].filter((name) => existsSync(join(fleet.cwd, name)))).toEqual(['a']);
});

test('Pause, Step and Cancel reach the work of their own chat alone', async () => {
  const { api, fleet, hears } = await startPhone({ rights: 'unconfined' });
  api.write(1, 'say ready');
  api.write(1, '/pause@Flotilla_Bot');
  api.write(1, 'shell touch a\nshell touch b');
  const { Step } = await hears(1, 'paused before: touch a');
  api.write(2, '/resume');
  await hears(2, 'has no session');
  api.press(1, Step!);
  api.press(1, Step!);
  const { Cancel } = await hears(1, 'paused before: touch b');
  await fleet.operator.pauseAll();
  api.write(1, '/resume');
  await hears(1, 'Pause all is on');
  api.press(1, Cancel!);
  await hears(1, 'Not completed (cancelled)');
  expect(['a', 'b'].filter((name) => existsSync(join(fleet.cwd, name)))).toEqual(['a']);
});

test('a wrong token, a second reader and an outage are named, and the token never is', async () => {
  const { api, fleet, phone, hears } = await startPhone({}, '123456:revoked-token');
  await expect.poll(fleet.listing).toContain('Check the token');
  api.faults.getUpdates.push(CONFLICT);
  await fleet.setSecret('bot', `${TOKEN}\n`);
  await expect.poll(fleet.listing).toContain('Another program reads this bot');
  api.write(1, 'say back');
  await hears(1, 'back');
  const tested = await fleet.rest('POST', '/channels/test', phone);
  expect(tested.body.facts).toContainEqual({ label: 'Listens to', value: '@flotilla_bot' });

  api.close();
  await expect.poll(fleet.listing).toContain('cannot be reached');
  const listing = await fleet.listing();
  await fleet.stop();
  expect(listing + (await readFile(fleet.home.logFile, 'utf8'))).not.toContain(TOKEN);
});
