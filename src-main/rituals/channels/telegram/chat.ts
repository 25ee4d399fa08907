import { messageOf, Refusal } from '../../../base/refusal.ts';
import { Serial } from '../../../base/serial.ts';
import type { Delegation } from '../../../plane/delegation.ts';
import { pause, resume, step } from '../../../sessions/family.ts';
import type { Session } from '../../../sessions/session.ts';
import { wordsOf } from '../intake.ts';
import type { ChannelParts, SourceHost } from '../source.ts';
import type { Bot } from './bot.ts';
import { offerFor, type Action } from './held-call.ts';
import { nextTurn } from './next-turn.ts';

const CANCELLED = 'Cancelled from Telegram.';
const HELP =
  'Send a message to give it to the agent. /pause holds its next call, /step lets one through, ' +
  '/resume lets it go on, /cancel ends the work, and /new starts a fresh session.';

/** Where a chat's session is remembered across restarts. */
export interface ChatMemory {
  session(): string | undefined;
  keep(session: string): void;
}

/** One listed chat: its work, and the controls, which reach that work and no other. */
export class Chat {
  /** The topic that was last written in, where its answers go. */
  topic?: number;
  readonly #parts: ChannelParts;
  readonly #host: SourceHost;
  readonly #bot: Bot;
  readonly #id: number;
  readonly #memory: ChatMemory;
  readonly #outbox = new Serial();
  readonly #work = new Set<Delegation>();
  /** The buttons last sent for each held call. */
  #offered = new Map<string, readonly Action[]>();

  constructor(parts: ChannelParts, host: SourceHost, bot: Bot, id: number, memory: ChatMemory) {
    this.#parts = parts;
    this.#host = host;
    this.#bot = bot;
    this.#id = id;
    this.#memory = memory;
  }

  async hear(key: string, message: string, sender: string): Promise<void> {
    const { repeated, work, answer } = await this.#host.intake.receive(this.#host.channel(), {
      key,
      read: () => ({ message, sender }),
      carryOn: (from, job, plan) => {
        if (plan.brief.mode !== 'session') return Promise.resolve(undefined);
        if (this.#work.values().some(({ status, session }) => status === 'queued' && !session)) {
          throw new Refusal('saturated', 'Your last message still waits for the agent.');
        }
        return nextTurn(this.#parts, this.#memory.session() ?? '', from, job, plan);
      },
    });
    if (repeated) return;
    if (work) this.#work.add(work);
    this.review();
    void answer.then((told) => {
      if (work) this.#work.delete(work);
      this.say(wordsOf(told));
    });
  }

  /** Resolves to the reply. */
  async command(name: string): Promise<string> {
    const roots = this.#roots();
    switch (name) {
      case 'new':
      case 'cancel':
        await this.#cancel();
        return 'Ended. Your next message starts a fresh session.';
      case 'pause':
      case 'step':
      case 'resume':
        if (roots.length === 0) throw new Refusal('conflict', 'This chat has no session.');
        if (name !== 'pause') this.#requireNoPauseAll();
        for (const session of roots) ({ pause, step, resume })[name](session, 'person');
        return name === 'pause' ? 'Its next call will be held.' : 'Going on.';
      default:
        return HELP;
    }
  }

  /** A button acts on the one call that it was sent with, and only while that is held. */
  async press(data: string): Promise<void> {
    const [word, id = ''] = data.split(' ');
    const action = this.#offered.get(id)?.find((offered) => offered === word);
    const session = this.#sessions().find(({ held }) => held.some((hold) => hold.id === id));
    const hold = session?.held.find((held) => held.id === id);
    if (!action || !session || !hold) throw new Refusal('conflict', 'That call no longer waits.');
    switch (action) {
      case 'Allow':
      case 'Deny':
        return session.checkpoint.decide(hold, { decision: action === 'Allow' ? 'allow' : 'deny' });
      case 'Step':
        this.#requireNoPauseAll();
        step(session, 'person');
        return;
      case 'Resume':
      case 'Cancel':
        this.say(await this.command(action.toLowerCase()));
    }
  }

  /** Notes which session the chat has, and tells it of each call that has come to wait for it. */
  review(): void {
    const latest = [...this.#work].at(-1);
    if (latest?.session && latest.brief?.mode === 'session') this.#memory.keep(latest.session);
    const offered = new Map<string, readonly Action[]>();
    for (const { agent, held, checkpoint } of this.#sessions()) {
      const next = checkpoint.pausedBy === 'person' ? held[0] : undefined;
      for (const hold of held.filter((each) => each.needsApproval || each === next)) {
        const { text, actions } = offerFor(agent.name, hold);
        offered.set(hold.id, actions);
        if (this.#offered.get(hold.id)?.[0] === actions[0]) continue;
        this.say(
          text,
          actions.map((action) => ({ text: action, callback_data: `${action} ${hold.id}` })),
        );
      }
    }
    this.#offered = offered;
  }

  /** Messages leave in order, and only while the chat is listed. */
  send(text: string, buttons?: Parameters<Bot['send']>[2]): Promise<void> {
    return this.#outbox.run(async () => {
      if (!this.#host.channel().chats?.includes(this.#id)) return;
      await this.#bot.send(
        { chat: this.#id, topic: this.topic },
        this.#parts.mask.text(text),
        buttons,
      );
    });
  }

  say(...message: Parameters<Chat['send']>): void {
    this.send(...message).catch((error: unknown) => {
      this.#parts.log.warn(`Cannot answer in ${this.#host.channel().name}: ${messageOf(error)}`);
      this.#host.report(error);
    });
  }

  #roots(): Session[] {
    const ids = new Set([
      this.#memory.session(),
      ...this.#work.values().map(({ session }) => session),
    ]);
    return [...ids]
      .flatMap((id) => this.#parts.sessions.get(id ?? '') ?? [])
      .filter(({ open }) => open);
  }

  /** Those at work on this chat's messages; a turn given in the window is not the chat's to see. */
  #sessions(): Session[] {
    const busy = this.#roots().filter(({ turn }) => turn && this.#work.has(turn));
    return busy.flatMap(({ tree }) => tree.sessions);
  }

  async #cancel(): Promise<void> {
    const { router } = this.#parts;
    const ending = this.#roots().map((session) => session.end('cancelled', CANCELLED));
    for (const work of this.#work)
      if (!work.session) router.cancel(work, work.initiator, CANCELLED);
    await Promise.all(ending);
    this.#memory.keep('');
  }

  #requireNoPauseAll(): void {
    if (!this.#parts.sessions.pausedAll) return;
    throw new Refusal('denied', 'Pause all is on, and only Flotilla itself can lift it.');
  }
}
