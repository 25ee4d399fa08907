// Features that grow with what reaches a channel.
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { startBotApi, TOKEN } from '../../../tests/channels/bot-api.ts';
import { connectAgents } from '../../contestants/primary.ts';
import { holding, numbered, poll, proseOf, type Feature, type Start } from './feature.ts';

const SECRET = 'bench-hook-secret-0123456789';
const CHAT = 1;
const FOR_ECHO = { target: { name: 'worker' }, rights: 'unconfined', maxPerHour: 1_000_000 };

/** Sends the messages, and resolves when all have been answered. */
type Send = (messages: readonly string[]) => Promise<unknown>;

interface Channels extends Readonly<Record<'webhook' | 'folder' | 'Telegram', Send>> {
  readonly emptyFolder: () => Promise<void>;
}

/** One channel of each source, all for an echo worker. */
async function openChannels(start: Start): Promise<Channels> {
  const { owner, address, folder, api } = await start();
  await connectAgents(owner, address);
  const bot = await startBotApi((close) => owner.defer(close));
  await api('/secrets/hook', { value: SECRET }, 'PUT');
  await api('/secrets/bot', { value: TOKEN }, 'PUT');
  for (const source of [
    { source: 'webhook', secret: '${secret:hook}' },
    { source: 'folder', folder, settleSecs: 0.001 },
    { source: 'telegram', token: '${secret:bot}', chats: [CHAT], apiRoot: bot.url },
  ]) {
    await api('/channels', { name: source.source, ...source, ...FOR_ECHO });
  }
  const answers = join(folder, 'answers');
  let files = 0;

  return {
    async webhook(messages) {
      const headers = { authorization: `Bearer ${SECRET}` };
      for (const body of messages) {
        const url = `http://${address}/hooks/webhook`;
        await holding(body, (await fetch(url, { method: 'POST', headers, body })).text());
      }
    },
    async folder(messages) {
      await mkdir(answers, { recursive: true });
      const first = files;
      for (const message of messages) await writeFile(join(folder, `file${files++}`), message);
      const names = await poll(
        () => readdir(answers),
        ({ length }) => length === files,
      );
      const answer = names.find((name) => name.startsWith(`file${first}.`)) ?? '';
      const text = await poll(() => readFile(join(answers, answer), 'utf8'), Boolean);
      if (text !== messages[0]) throw new Error(`the folder's answer is ${text}`);
    },
    Telegram(messages) {
      bot.sent.length = 0;
      for (const message of messages) bot.write(CHAT, message);
      return poll(
        () => Promise.resolve(new Set(bot.texts(CHAT))),
        (texts) => texts.size >= messages.length && texts.isSupersetOf(new Set(messages)),
      );
    },
    async emptyFolder() {
      for (const name of await readdir(folder)) await rm(join(folder, name), { recursive: true });
      files = 0;
    },
  };
}

/** Telegram takes no long message. */
const message: Feature = {
  title: (size) => `A channel's message of ${size} KiB`,
  usual: 10,
  async prepare(start, size) {
    const { webhook, folder } = await openChannels(start);
    const messages = [proseOf(size)];
    return async (time) => {
      await time('webhook', () => webhook(messages));
      await time('folder', () => folder(messages));
    };
  },
};

const burst: Feature = {
  title: (size) => `${size} messages to a channel`,
  usual: 5,
  async prepare(start, size) {
    const { emptyFolder, ...sources } = await openChannels(start);
    const messages = numbered('Message ', size);
    return async (time) => {
      await emptyFolder();
      for (const [source, send] of Object.entries(sources))
        await time(source, () => send(messages));
    };
  },
};

/** Flotilla moves no file away, so a watched folder only ever grows. */
const fullFolder: Feature = {
  title: (size) => `A channel's folder of ${size} files`,
  usual: 50,
  async prepare(start, size) {
    const { folder } = await openChannels(start);
    await folder(numbered('Message ', size));
    return (time) => time('one more', () => folder(['One more.']));
  },
};

export const CHANNELS: readonly Feature[] = [message, burst, fullFolder];
