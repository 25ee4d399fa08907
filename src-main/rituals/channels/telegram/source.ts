import type { Message, Update } from 'grammy/types';
import { z } from 'zod';
import { messageOf, Refusal } from '../../../base/refusal.ts';
import { UNIT } from '../schema.ts';
import type { ChannelParts, Source, SourceHost } from '../source.ts';
import { Bot, BotError } from './bot.ts';
import { Chat } from './chat.ts';

const COMMAND = /^\/(\w+)(?:@(\w+))?(?:\s|$)/;
const BAD_TOKEN: ReadonlySet<number | undefined> = new Set([401, 404]);
/** Each chat's session, by the chat's id. */
const memorySchema = z.record(z.string(), z.string()).catch({});

/** Polls one bot, and hands what the listed chats say to their {@link Chat}. */
export class TelegramSource implements Source {
  readonly #parts: ChannelParts;
  readonly #host: SourceHost;
  readonly #bot: Bot;
  readonly #closed = new AbortController();
  readonly #chats = new Map<number, Chat>();
  readonly #subscription: Disposable;
  readonly #polling: Promise<void>;
  #sessions: Record<string, string> = {};
  #username?: string;
  /** The latest chat that was not heard, whose id the person needs in order to list it. */
  #stranger?: number;
  /** The new ids of groups that have become supergroups, by their old ones. */
  readonly #moved = new Map<number, number>();

  constructor(parts: ChannelParts, host: SourceHost, token: string) {
    this.#parts = parts;
    this.#host = host;
    this.#bot = new Bot(parts, token, host.channel().apiRoot, this.#closed.signal);
    this.#subscription = parts.bus.on('session.changed', () => {
      for (const chat of this.#chats.values()) chat.review();
    });
    this.#polling = this.#poll();
  }

  async send(text: string): Promise<void> {
    await Promise.all(this.#listed.map((id) => this.#chat(id).send(text)));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#subscription[Symbol.dispose]();
    this.#closed.abort();
    await this.#polling;
  }

  get #listed(): readonly number[] {
    return this.#host.channel().chats ?? [];
  }

  get #over(): boolean {
    return this.#closed.signal.aborted || this.#host.intake.halted;
  }

  /**
   * The offset is dropped once Telegram has it, and never stored: after a quiet week ids restart
   * at random, and an old offset would discard new updates. Claims catch what comes twice.
   */
  async #poll(): Promise<void> {
    let offset: number | undefined;
    for (let failures = 0; !this.#over;) {
      try {
        this.#username ??= await this.#connect();
        const updates = await this.#bot.updates(offset);
        offset = undefined;
        for (const update of updates) {
          await this.#hear(update);
          offset = update.update_id + 1;
        }
        failures = 0;
        this.#reportWell();
      } catch (error) {
        this.#host.report(error);
        if (error instanceof BotError && BAD_TOKEN.has(error.code)) return;
        await this.#bot.backOff(error, ++failures);
      }
    }
  }

  async #connect(): Promise<string> {
    const states = await this.#parts.history.rituals.ritualStates(UNIT);
    this.#sessions = memorySchema.parse(states.get(this.#host.channel().name));
    const username = await this.#bot.username();
    this.#reportWell();
    return username;
  }

  #reportWell(): void {
    const id = this.#stranger;
    const wanted = id !== undefined && this.#listed.length === 0;
    const [from, to] = this.#moved.entries().find(([old]) => this.#listed.includes(old)) ?? [];
    if (to !== undefined) this.#host.report(`Chat ${from} is now ${to}. Change it in chats.`);
    else this.#host.report(wanted ? `Chat ${id} wrote, but is not in chats.` : undefined);
  }

  async #hear({ message, callback_query: press, update_id: update }: Update): Promise<void> {
    const id = (message ?? press?.message)?.chat.id;
    const from = (message ?? press)?.from;
    if (id === undefined || !from) return;
    if (!this.#listed.includes(id)) {
      this.#stranger = id;
      return;
    }
    if (message?.migrate_to_chat_id !== undefined) this.#moved.set(id, message.migrate_to_chat_id);
    if (message ? !isFromMember(message) : from.is_bot) return;
    const chat = this.#chat(id);
    if (message) chat.topic = message.is_topic_message ? message.message_thread_id : undefined;
    const [, command, addressee = this.#username] = COMMAND.exec(message?.text ?? '') ?? [];
    try {
      if (press) {
        void this.#bot.acknowledge(press.id);
        await chat.press(press.data ?? '');
      } else if (command !== undefined) {
        const ours = addressee?.toLowerCase() === this.#username?.toLowerCase();
        if (ours) chat.say(await chat.command(command.toLowerCase()));
      } else if (message?.text !== undefined) {
        // An ephemeral message has the id 0.
        const key = [this.#username, id, message.message_id || `update-${update}`].join('/');
        await chat.hear(key, message.text, from.username ?? from.first_name);
      } else if (message?.chat.type === 'private') {
        chat.say('Only text is heard.');
      }
    } catch (error) {
      // Thrown on, it leaves the update with Telegram, to be fetched again.
      if (this.#over || !(error instanceof Refusal)) throw error;
      chat.say(error.message);
    }
  }

  #chat(id: number): Chat {
    const chat =
      this.#chats.get(id) ??
      new Chat(this.#parts, this.#host, this.#bot, id, {
        session: () => this.#sessions[id],
        keep: (session) => this.#keep(id, session),
      });
    this.#chats.set(id, chat);
    return chat;
  }

  #keep(chat: number, session: string): void {
    if (this.#sessions[chat] === session) return;
    const { history, log } = this.#parts;
    this.#sessions = { ...this.#sessions, [chat]: session };
    history.rituals
      .saveRitualState(UNIT, this.#host.channel().name, this.#sessions)
      .catch((error: unknown) => log.warn(`Cannot store a chat's session: ${messageOf(error)}`));
  }
}

/**
 * With `sender_chat`, `from` is a stand-in. The group's own name is an anonymous administrator's;
 * any other is a channel's, whose posts arrive whether or not their author is in the group.
 * Anyone may write to a channel's direct messages, which look like a group.
 */
function isFromMember({ chat, from, sender_chat: sender }: Message): boolean {
  if (chat.is_direct_messages) return false;
  return sender ? sender.id === chat.id : from?.is_bot === false;
}
