import type { z } from 'zod';
import type { Clock } from '../../base/clock.ts';
import { newId } from '../../base/ids.ts';
import type { Mask } from '../../base/mask.ts';
import { Conduit, type ConduitFrame, type ConduitParts } from './conduit.ts';
import { decode, encode, MAX_HEADER_BYTES } from './frame.ts';
import type { Uplink } from './uplink.ts';
import { newsSchema, orderSchema, read, subjects, type VisitNews, type Order } from './messages.ts';

const MAX_PIECE_BYTES = 128 * 1024;
/** That includes those which have ended within the last lease. */
const MAX_SERVED_CONDUITS = 100_000;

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
  readonly uplink: () => Uplink;
  readonly serve: (from: string, talk: Talk<VisitNews>) => Hearer<Order>;
}

interface Route {
  readonly side: ConduitParts['side'];
  readonly peer: string;
  readonly visit: string;
  /** The machine that serves, whose lease both ends keep. */
  readonly server: Station;
}

/** Gives each delegation that crosses a link a conduit of its own, and each frame to its conduit. */
export class Exchange implements Disposable {
  readonly #parts: ExchangeParts;
  readonly #conduits = new Map<string, Conduit>();

  constructor(parts: ExchangeParts) {
    this.#parts = parts;
  }

  call(server: Station, hearer: Hearer<VisitNews>): Talk<Order> {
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
    if (side === 'serving' && !this.#conduits.has(key)) {
      if (frame.stamp === 0) return this.#transmit(route, Conduit.greeting(clock));
      if (this.#conduits.size >= MAX_SERVED_CONDUITS) return;
      if (!Conduit.opens(frame, clock, self.leaseSecs * 1000)) return;
      this.#open<Order, VisitNews>(route, orderSchema, (talk) => serve(peer, talk));
    }
    this.#conduits.get(key)?.receive(frame);
  }

  /** For when this machine, or another, has just connected again. */
  resend(): void {
    for (const conduit of this.#conduits.values()) conduit.resend();
  }

  [Symbol.dispose](): void {
    for (const conduit of this.#conduits.values()) conduit[Symbol.dispose]();
    this.#conduits.clear();
  }

  #open<Heard, Sent>(
    route: Route,
    schema: z.ZodType<Heard>,
    hearerFor: (talk: Talk<Sent>) => Hearer<Heard>,
  ): Talk<Sent> {
    const { mask } = this.#parts;
    const talk: Talk<Sent> = {
      send: (message) => conduit.send(JSON.stringify(mask.data(message))),
      finish: () => conduit.finish(),
    };
    const hearer = hearerFor(talk);
    const conduit: Conduit = new Conduit(this.#wiringOf(route), {
      hear: (json) => {
        const message = read(schema, json);
        if (message) hearer.hear(message);
        else hearer.broken(`${route.peer} sent a message that this version cannot read.`);
      },
      broken: (fault) => hearer.broken(fault),
    });
    this.#conduits.set(keyOf(route), conduit);
    return talk;
  }

  /** Made apart from the hearer, so that a finished conduit does not keep its work in memory. */
  #wiringOf(route: Route): ConduitParts {
    const { clock, uplink } = this.#parts;
    return {
      clock,
      side: route.side,
      leaseMs: route.server.leaseSecs * 1000,
      pieceBytes: () => Math.min(uplink().maxPayload - MAX_HEADER_BYTES, MAX_PIECE_BYTES),
      transmit: (frame) => this.#transmit(route, frame),
      expired: () => void this.#conduits.delete(keyOf(route)),
    };
  }

  #transmit({ side, peer, visit, server }: Route, frame: ConduitFrame): void {
    const { self, uplink } = this.#parts;
    const subject = side === 'serving' ? subjects.reply : subjects.serve;
    uplink().publish(
      subject(peer, self.machine),
      encode({ ...frame, visit, instance: server.instance }),
    );
  }
}

function keyOf({ side, peer, visit }: Route): string {
  return `${side} ${peer} ${visit}`;
}
