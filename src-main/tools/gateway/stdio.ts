import {
  ReadBuffer,
  serializeMessage,
  type JSONRPCMessage,
  type Transport,
} from '@modelcontextprotocol/client';
import type { Clock } from '../../base/clock.ts';
import type { Mask } from '../../base/mask.ts';
import { OutputTail } from '../../base/process/output-tail.ts';
import type { ProcessTree } from '../../base/process/tree.ts';
import { within } from '../../base/within.ts';
import { MAX_ANSWER_BYTES, ANSWER_TOO_LARGE } from './bounds.ts';

/** What a process left behind may keep its pipes open. */
const LAST_WORDS_MS = 200;

/** MCP on the pipes of a process from our spawner. The library's own transport spawns by itself. */
export class StdioTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** Why the server is gone, once it is. */
  cause?: string;
  readonly #tree: ProcessTree;
  readonly #clock: Clock;
  readonly #errors: OutputTail;

  constructor(tree: ProcessTree, { clock, mask }: { clock: Clock; mask: Mask }) {
    this.#tree = tree;
    this.#clock = clock;
    this.#errors = new OutputTail(tree.stderr, mask);
  }

  start(): Promise<void> {
    const read = this.#read().catch(() => {
      this.cause = ANSWER_TOO_LARGE;
      return this.close();
    });
    void this.#tree.exited.then(async (status) => {
      await within(this.#clock, LAST_WORDS_MS, Promise.all([read, this.#errors.complete]));
      this.cause ??= `It exited (${status}). ${this.#errors.text}`.trim();
      this.onclose?.();
    });
    return Promise.resolve();
  }

  send(message: JSONRPCMessage): Promise<void> {
    this.#tree.stdin.write(serializeMessage(message));
    return Promise.resolve();
  }

  close(): Promise<void> {
    return this.#tree.stop();
  }

  async #read(): Promise<void> {
    const buffer = new ReadBuffer({ maxBufferSize: MAX_ANSWER_BYTES });
    for await (const chunk of this.#tree.stdout) {
      buffer.append(chunk as Buffer);
      for (let message = nextIn(buffer); message; message = nextIn(buffer)) {
        this.onmessage?.(message);
        // The client handles a notification a tick late, and drops progress that a result overtakes.
        await Promise.resolve();
      }
    }
  }
}

function nextIn(buffer: ReadBuffer): JSONRPCMessage | null {
  for (;;) {
    try {
      return buffer.readMessage();
    } catch {
      // A line of JSON that is no message is a server's log, printed to the wrong stream.
    }
  }
}
