import type { ServerResponse } from 'node:http';
import type { Clock } from '../base/clock.ts';
import { sendText } from '../http/exchange.ts';
import { KEEP_ALIVE_MS, Reply } from './reply.ts';

const MAX_STREAMS = 1024;

/** The streams that 2025 clients open with a GET, to hear that the tool list has changed. */
export class Announcements implements Disposable {
  readonly #clock: Clock;
  readonly #streams = new Set<Reply>();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  serve(response: ServerResponse): void {
    if (response.destroyed) return;
    if (this.#streams.size >= MAX_STREAMS) {
      return sendText(response, 503, `the limit of ${MAX_STREAMS} streams on /mcp is reached`);
    }
    const stream = new Reply(response);
    const keepAlive = this.#clock.every(KEEP_ALIVE_MS, () => stream.keepAlive());
    stream.keepAlive();
    this.#streams.add(stream);
    response.once('close', () => {
      keepAlive[Symbol.dispose]();
      this.#streams.delete(stream);
    });
  }

  toolsChanged(): void {
    for (const stream of this.#streams) stream.send({ method: 'notifications/tools/list_changed' });
  }

  [Symbol.dispose](): void {
    for (const stream of this.#streams) stream.end();
  }
}
