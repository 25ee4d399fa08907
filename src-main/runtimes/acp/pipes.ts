import { setImmediate } from 'node:timers/promises';
import type { AnyMessage, Stream } from '@agentclientprotocol/sdk';
import type { Clock } from '../../base/clock.ts';
import type { Mask } from '../../base/mask.ts';
import { OutputTail } from '../../base/process/output-tail.ts';
import type { ProcessTree } from '../../base/process/tree.ts';
import { messageOf } from '../../base/refusal.ts';
import { within } from '../../base/within.ts';
import { FloodMeter, linesOf, parseMessage } from './messages.ts';

/** The end of the output and the exit come in either order; each waits this long for the other. */
const LAST_WORDS_MS = 2000;
/** Beside a busy window, yielding to the event loop can take tens of milliseconds, so lines share that. */
const LINES_PER_BATCH = 100;

/** An agent's standard streams, as messages. */
export class Pipes implements Disposable {
  readonly stream: Stream;
  /** The replay of a long conversation comes all at once, and is no flood. */
  replaying = false;

  readonly #tree: ProcessTree;
  /** Called once, when the agent has died or broken the protocol. */
  readonly #onBroken: (cause: string, died: boolean) => void;
  readonly #clock: Clock;
  readonly #mask: Mask;
  readonly #stderr: OutputTail;

  constructor(
    tree: ProcessTree,
    onBroken: (cause: string, died: boolean) => void,
    { clock, mask }: { clock: Clock; mask: Mask },
  ) {
    this.#tree = tree;
    this.#onBroken = onBroken;
    this.#clock = clock;
    this.#mask = mask;
    this.#stderr = new OutputTail(tree.stderr, mask);
    this.stream = {
      readable: new ReadableStream({ start: (inbox) => void this.#run(inbox) }),
      writable: new WritableStream({
        write: (message) => void tree.stdin.write(`${JSON.stringify(message)}\n`),
      }),
    };
  }

  /** Adds what the agent last printed on stderr, which is often the real cause. */
  explain(cause: string): string {
    const { text } = this.#stderr;
    return text === '' ? cause : `${cause} Its last error output:\n${text}`;
  }

  [Symbol.dispose](): void {
    this.#tree.stdout.destroy();
    this.#tree.stderr.destroy();
  }

  async #run(inbox: ReadableStreamDefaultController<AnyMessage>): Promise<void> {
    const { exited } = this.#tree;
    const read = this.#read(inbox);
    try {
      await Promise.race([read, exited]);
      await within(this.#clock, LAST_WORDS_MS, Promise.all([read, exited, this.#stderr.complete]));
      const exit = await within(this.#clock, 0, exited);
      this.#onBroken(this.explain(describe(exit)), exit !== undefined);
    } catch (error) {
      this.#onBroken(messageOf(error), false);
    }
  }

  async #read(inbox: ReadableStreamDefaultController<AnyMessage>): Promise<void> {
    const meter = new FloodMeter(this.#clock);
    let batched = 0;
    for await (const line of linesOf(this.#tree.stdout)) {
      if (!this.replaying) meter.count(line);
      const message = parseMessage(line, this.#mask);
      // Updates keep their order by themselves. Any other message must not overtake them, nor they it.
      const alone = message && !('method' in message && message.method === 'session/update');
      if (alone && batched > 0) await setImmediate();
      if (message) inbox.enqueue(message);
      if (alone || ++batched === LINES_PER_BATCH) {
        await setImmediate();
        batched = 0;
      }
    }
  }
}

function describe(exit: number | string | undefined): string {
  if (exit === undefined) return 'The agent closed its output.';
  return typeof exit === 'number'
    ? `The agent exited with code ${exit}.`
    : `The agent was killed by ${exit}.`;
}
