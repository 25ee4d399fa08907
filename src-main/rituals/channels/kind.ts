import type { IncomingMessage, ServerResponse } from 'node:http';
import { climbs, gainsItem } from '../../base/raises.ts';
import { messageOf, Refusal } from '../../base/refusal.ts';
import { Serial } from '../../base/serial.ts';
import type { EntryStatus, Findings, Kind, KindParts, Steward } from '../../registry/kind.ts';
import { expandFolder } from '../../sessions/folder.ts';
import { RunLog } from '../run-log.ts';
import { FolderSource, messagesIn } from './folder.ts';
import { Intake } from './intake.ts';
import { planFor } from './plan.ts';
import { channelSchema, RIGHTS, UNIT, type Channel } from './schema.ts';
import { secretOf, type ChannelParts, type Source, type SourceHost } from './source.ts';
import { Bot } from './telegram/bot.ts';
import { TelegramSource } from './telegram/source.ts';
import { answerHook, refusal } from './webhook.ts';

type Parts = ChannelParts & KindParts<Channel>;

export const channelKind: Kind<Channel, ChannelParts, Channels> = {
  unit: UNIT,
  title: 'Channels',
  noun: 'channel',
  schema: channelSchema,
  runs: [
    'source',
    'target',
    'prompt',
    'workflow',
    'inputs',
    'cwd',
    'secret',
    'folder',
    'token',
    'apiRoot',
  ],
  rights: {
    rights: climbs(RIGHTS),
    chats: (before = [], after = []) => gainsItem(before, after),
    maxPerHour: (before, after) => after > before,
  },
  open: (parts) => new Channels(parts),
};

interface OpenChannel {
  channel: Channel;
  /** Its source is opened anew when this changes. */
  readonly address: string;
  readonly host: SourceHost;
  source?: Source;
  health: Pick<EntryStatus, 'reachability' | 'lastError'>;
}

class Channels implements Steward<Channel> {
  readonly #parts: Parts;
  readonly #runs: RunLog;
  readonly #intake: Intake;
  readonly #opened = new Map<string, OpenChannel>();
  readonly #changes = new Serial();
  readonly #subscriptions = new DisposableStack();

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#runs = new RunLog(parts, UNIT);
    this.#intake = new Intake(parts, this.#runs);
  }

  /** Called once the fleet is whole, so that a waiting message finds its agent and the tools. */
  async start(): Promise<void> {
    const { bus, registry } = this.#parts;
    const follow = (): Promise<void> => this.#changes.run(() => this.#follow(registry.entries()));
    this.#subscriptions.use(
      bus.on('registry.changed', ({ unit }) => unit === UNIT && void follow()),
    );
    this.#subscriptions.use(bus.on('keys.changed', () => void follow()));
    this.#subscriptions.use(
      bus.handle('command.channels.send', ({ name, text }) => this.#send(name, text)),
    );
    await follow();
  }

  /** From now on a message waits for the next start, since the fleet would refuse it. */
  halt(): void {
    this.#intake.halt();
  }

  /** Serves `/hooks/NAME` and `/hooks/NAME/RUN`. */
  async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [, name = '', run] = /^\/hooks\/([^/?]+)(?:\/([^?]+))?/.exec(request.url ?? '') ?? [];
    const open = this.#opened.get(name);
    const { status, headers, body } =
      open?.channel.source === 'webhook'
        ? await answerHook(this.#parts, open.host, request, run)
        : refusal(404, 'No such webhook is in force.');
    response.writeHead(status, { ...headers, 'content-type': 'application/json' });
    response.end(JSON.stringify(body));
  }

  /** Takes no message and starts no work. */
  async test(channel: Channel, signal: AbortSignal): Promise<Findings> {
    const { brief, members } = await planFor(this.#parts, channel);
    const { confinement } = brief;
    const rights = confinement ? `${confinement.approval}, in ${confinement.folder}` : 'unconfined';
    const facts = [
      { label: 'Listens to', value: await this.#probe(channel, signal) },
      { label: 'Goes to', value: members.map(({ id }) => id).join(' or ') },
      { label: 'Rights', value: rights },
    ];
    return { facts, groups: [] };
  }

  statusOf(name: string): EntryStatus {
    const health = this.#opened.get(name)?.health;
    return { reachability: 'unknown', ...health, runs: this.#runs.recent(name) };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#subscriptions.dispose();
    await this.#runs.loaded;
    await this.#intake[Symbol.asyncDispose]();
    await this.#changes.run(() => this.#follow([]));
  }

  async #probe(channel: Channel, signal: AbortSignal): Promise<string> {
    const { name, source, secret, folder = '', token, apiRoot } = channel;
    const parts = this.#parts;
    switch (source) {
      case 'webhook':
        secretOf(parts, secret);
        return `POST /hooks/${name}`;
      case 'folder':
        return `${folder}, which holds ${(await messagesIn(expandFolder(folder))).length} files`;
      case 'telegram':
        return `@${await new Bot(parts, secretOf(parts, token), apiRoot, signal).username()}`;
    }
  }

  async #send(name: string, text: string): Promise<void> {
    await this.#changes.drained();
    const source = this.#opened.get(name)?.source;
    if (!source) throw new Refusal('not-found', `No folder or Telegram channel ${name} is open.`);
    await source.send(this.#parts.mask.text(text));
  }

  async #follow(channels: readonly Channel[]): Promise<void> {
    for (const [name, open] of this.#opened) {
      const now = channels.find((channel) => channel.name === name);
      if (now && this.#addressOf(now) === open.address) {
        open.channel = now;
      } else {
        this.#opened.delete(name);
        await open.source?.[Symbol.asyncDispose]();
      }
    }
    for (const channel of channels) if (!this.#opened.has(channel.name)) this.#open(channel);
  }

  #addressOf({ source, folder, token, secret, apiRoot }: Channel): string {
    try {
      return JSON.stringify([source, folder, apiRoot, secretOf(this.#parts, token ?? secret)]);
    } catch (error) {
      return JSON.stringify([source, folder, messageOf(error)]);
    }
  }

  #open(channel: Channel): void {
    const parts = this.#parts;
    const host: SourceHost = {
      intake: this.#intake,
      channel: () => open.channel,
      report: (fault) => this.#report(open, fault),
    };
    const address = this.#addressOf(channel);
    const open: OpenChannel = { channel, address, host, health: { reachability: 'unknown' } };
    this.#opened.set(channel.name, open);
    try {
      const { source, secret, folder = '', token } = channel;
      if (source === 'webhook') secretOf(parts, secret);
      else if (source === 'folder')
        open.source = new FolderSource(parts, host, expandFolder(folder));
      else open.source = new TelegramSource(parts, host, secretOf(parts, token));
    } catch (error) {
      host.report(error);
    }
  }

  #report(open: OpenChannel, fault: unknown): void {
    const { bus, mask } = this.#parts;
    const lastError = fault === undefined ? undefined : mask.text(messageOf(fault));
    const reachability = lastError === undefined ? 'reachable' : 'unreachable';
    if (open.health.reachability === reachability && open.health.lastError === lastError) return;
    open.health = { reachability, lastError };
    bus.emit('registry.status', { unit: UNIT });
  }
}
