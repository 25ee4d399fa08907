import type { z } from 'zod';
import type { Clock } from '../../base/clock.ts';
import { newId } from '../../base/ids.ts';
import type { Mask } from '../../base/mask.ts';
import { Channel, type ChannelFrame, type ChannelParts } from './channel.ts';
import { decode, encode, MAX_HEADER_BYTES } from './frame.ts';
import type { Line } from './line.ts';
import { newsSchema, orderSchema, read, subjects, type News, type Order } from './messages.ts';

const MAX_PIECE_BYTES = 128 * 1024;
/** That includes those which have ended within the last lease. */
const MAX_SERVED_CHANNELS = 100_000;

/** One end of the talk about one delegation. */
export interface Talk<Message> {
  /** Known secrets are masked. */
  send(message: Message): void;
  finish(): void;
}

export interface Hearer<Message> {
  hear(message: Message): void;
  /** The talk is over. With no `fault`, the other machine was out of reach for a whole lease. */
  broken(fault?: string): void;
}

/** A run of a link on some machine. */
export interface Station {
  readonly machine: string;
  readonly instance: string;
  readonly leaseSecs: number;
}

export interface ExchangeParts {
  readonly clock: Clock;
  readonly mask: Mask;
  readonly self: Station;
  readonly line: () => Line;
  readonly serve: (from: string, talk: Talk<News>) => Hearer<Order>;
}

interface Route {
  readonly side: ChannelParts['side'];
  readonly peer: string;
  readonly visit: string;
  /** The machine that serves, whose lease both ends keep. */
  readonly server: Station;
}

/** Gives each delegation that crosses a link a channel of its own, and each frame to its channel. */
export class Exchange implements Disposable {
  readonly #parts: ExchangeParts;
  readonly #channels = new Map<string, Channel>();

  constructor(parts: ExchangeParts) {
    this.#parts = parts;
  }

  call(server: Station, hearer: Hearer<News>): Talk<Order> {
    const route: Route = { side: 'initiating', peer: server.machine, visit: newId(), server };
    return this.#open(route, newsSchema, () => hearer);
  }

  /** A frame for the end that is on this machine. */
  receive(side: Route['side'], peer: string, data: Buffer): void {
    const { clock, self, serve } = this.#parts;
    const frame = decode(data);
    if (!frame || (side === 'serving' && frame.instance !== self.instance)) return;
    const route: Route = { side, peer, visit: frame.visit, server: self };
    const key = keyOf(route);
    if (side === 'serving' && !this.#channels.has(key)) {
      if (frame.stamp === 0) return this.#transmit(route, Channel.greeting(clock));
      if (this.#channels.size >= MAX_SERVED_CHANNELS) return;
      if (!Channel.opens(frame, clock, self.leaseSecs * 1000)) return;
      this.#open<Order, News>(route, orderSchema, (talk) => serve(peer, talk));
    }
    this.#channels.get(key)?.receive(frame);
  }

  /** For when this machine, or another, has just connected again. */
  resend(): void {
    for (const channel of this.#channels.values()) channel.resend();
  }

  [Symbol.dispose](): void {
    for (const channel of this.#channels.values()) channel[Symbol.dispose]();
    this.#channels.clear();
  }

  #open<Heard, Sent>(
    route: Route,
    schema: z.ZodType<Heard>,
    hearerFor: (talk: Talk<Sent>) => Hearer<Heard>,
  ): Talk<Sent> {
    const { mask } = this.#parts;
    const talk: Talk<Sent> = {
      send: (message) => channel.send(JSON.stringify(mask.data(message))),
      finish: () => channel.finish(),
    };
    const hearer = hearerFor(talk);
    const channel: Channel = new Channel(this.#wiringOf(route), {
      hear: (json) => {
        const message = read(schema, json);
        if (message) hearer.hear(message);
        else hearer.broken(`${route.peer} sent a message that this version cannot read.`);
      },
      broken: (fault) => hearer.broken(fault),
    });
    this.#channels.set(keyOf(route), channel);
    return talk;
  }

  /** Made apart from the hearer, so that a finished channel does not keep its work in memory. */
  #wiringOf(route: Route): ChannelParts {
    const { clock, line } = this.#parts;
    return {
      clock,
      side: route.side,
      leaseMs: route.server.leaseSecs * 1000,
      pieceBytes: () => Math.min(line().maxPayload - MAX_HEADER_BYTES, MAX_PIECE_BYTES),
      transmit: (frame) => this.#transmit(route, frame),
      expired: () => void this.#channels.delete(keyOf(route)),
    };
  }

  #transmit({ side, peer, visit, server }: Route, frame: ChannelFrame): void {
    const { self, line } = this.#parts;
    const subject = side === 'serving' ? subjects.reply : subjects.serve;
    line().publish(
      subject(peer, self.machine),
      encode({ ...frame, visit, instance: server.instance }),
    );
  }
}

function keyOf({ side, peer, visit }: Route): string {
  return `${side} ${peer} ${visit}`;
}
