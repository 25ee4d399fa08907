import type { Duplex } from 'node:stream';
import type { WebSocket } from 'ws';
import { exceedsBytes } from '../base/truncate.ts';
import type { LiveSettings } from './settings.ts';

const MAX_QUEUED_FRAMES = 256;
/** Replies skip the queue, so they need a bound of their own for a peer that never reads. */
const MAX_UNREAD_REPLY_BYTES = 32 * 1024 * 1024;
const AS_TEXT = { binary: false };

type Frame = string | Buffer;

/**
 * One connection's outgoing frames. Those of one tick leave in one system call, and they queue
 * only while the peer is not reading, so a burst to a healthy peer is never refused.
 */
export class Outbox {
  readonly #webSocket: WebSocket;
  readonly #socket: Duplex;
  readonly #settings: LiveSettings;
  readonly #queue: Frame[] = [];
  #queuedBytes = 0;
  #unreadReplyBytes = 0;
  #corked = false;
  #stalledSince?: number;

  constructor(webSocket: WebSocket, socket: Duplex, settings: LiveSettings) {
    this.#webSocket = webSocket;
    this.#socket = socket;
    this.#settings = settings;
    socket.on('drain', () => {
      this.#stalledSince = undefined;
      this.#unreadReplyBytes = 0;
      while (this.#queue.length > 0 && this.#socketHasRoom()) this.#writeOldest();
    });
  }

  /** For a frame that may be lost, and so must never take the place of one that may not. */
  offer(frame: Frame): void {
    if (this.#queue.length === 0) this.send(frame);
  }

  /** False if the frame is refused. */
  send(frame: Frame): boolean {
    if (this.#webSocket.readyState !== this.#webSocket.OPEN) return false;
    if (this.#queue.length >= MAX_QUEUED_FRAMES) return false;
    const room = this.#settings.current.maxOutboundQueueBytes - this.#queuedBytes;
    if (typeof frame === 'string' ? exceedsBytes(frame, room) : frame.length > room) return false;
    if (this.#queue.length === 0 && this.#socketHasRoom()) {
      this.#write(frame);
    } else {
      this.#queue.push(frame);
      this.#queuedBytes += Buffer.byteLength(frame);
    }
    return true;
  }

  /** Goes ahead of the queue. False if the peer has left too many replies unread. */
  reply(frame: Frame): boolean {
    if (!this.#socketHasRoom()) this.#unreadReplyBytes += Buffer.byteLength(frame);
    this.#write(frame);
    return this.#unreadReplyBytes <= MAX_UNREAD_REPLY_BYTES;
  }

  /** How long the peer has taken nothing, as far as the calls to this method can tell. */
  stalledFor(now: number): number {
    if (this.#socket.writableLength === 0) this.#stalledSince = undefined;
    else this.#stalledSince ??= now;
    return now - (this.#stalledSince ?? now);
  }

  /** Hands the whole queue to the socket, room or not. */
  flush(): void {
    while (this.#queue.length > 0) this.#writeOldest();
  }

  discard(): void {
    this.#queue.length = 0;
    this.#queuedBytes = 0;
  }

  /** When false, a `drain` event is sure to follow. */
  #socketHasRoom(): boolean {
    const socket = this.#socket;
    if (socket.writableLength >= socket.writableHighWaterMark) this.#uncork();
    return socket.writableLength < socket.writableHighWaterMark;
  }

  #writeOldest(): void {
    const frame = this.#queue.shift();
    if (!frame) return;
    this.#queuedBytes -= Buffer.byteLength(frame);
    this.#write(frame);
  }

  #write(frame: Frame): void {
    if (!this.#corked) {
      this.#corked = true;
      this.#socket.cork();
      process.nextTick(this.#uncork);
    }
    this.#webSocket.send(frame, AS_TEXT);
  }

  readonly #uncork = (): void => {
    if (!this.#corked) return;
    this.#corked = false;
    this.#socket.uncork();
  };
}
