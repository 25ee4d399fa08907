import type { AnyMessage } from '@agentclientprotocol/sdk';
import type { Clock } from '../../base/clock.ts';
import { isRecord, jsonIn } from '../../base/json.ts';
import type { Mask } from '../../base/mask.ts';
import { requireShallow } from '../../base/nesting.ts';

const MIB = 1024 * 1024;
const MAX_LINE_MIB = 16;
const FLOOD_WINDOW_SECS = 10;
const MAX_LINES_PER_WINDOW = 20_000;
const MAX_MIB_PER_WINDOW = 64;
const QUOTED_CHARACTERS = 200;
const NEWLINE = 0x0a;

export async function* linesOf(output: AsyncIterable<Buffer>): AsyncGenerator<string> {
  let parts: Buffer[] = [];
  let bytes = 0;
  for await (let chunk of output) {
    while (chunk.length > 0) {
      const end = chunk.indexOf(NEWLINE) + 1;
      const part = end > 0 ? chunk.subarray(0, end) : chunk;
      chunk = chunk.subarray(part.length);
      parts.push(part);
      bytes += part.length;
      if (bytes > MAX_LINE_MIB * MIB) {
        throw new Error(`The agent flooded its output: one line passed ${MAX_LINE_MIB} MiB.`);
      }
      if (end === 0) continue;
      yield Buffer.concat(parts).toString();
      parts = [];
      bytes = 0;
    }
  }
}

/** Undefined for a blank line. */
export function parseMessage(line: string, mask: Mask): AnyMessage | undefined {
  const text = line.trim();
  if (text === '') return undefined;
  const message = jsonIn(text);
  requireShallow(message, 'A line that the agent printed');
  if (isRecord(message) && 'jsonrpc' in message) return message as AnyMessage;
  const quote = mask.text(text).slice(0, QUOTED_CHARACTERS);
  throw new Error(`The agent printed a line that is not JSON-RPC; logs belong on stderr: ${quote}`);
}

/** Throws when an agent prints far more than any model could write. */
export class FloodMeter {
  readonly #clock: Clock;
  #window = { endsAt: 0, lines: 0, size: 0 };

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  count(line: string): void {
    const now = this.#clock.monotonic();
    if (now >= this.#window.endsAt) {
      this.#window = { endsAt: now + FLOOD_WINDOW_SECS * 1000, lines: 0, size: 0 };
    }
    this.#window.lines += 1;
    this.#window.size += line.length;
    if (this.#window.lines > MAX_LINES_PER_WINDOW) throw flood(`${MAX_LINES_PER_WINDOW} lines`);
    if (this.#window.size > MAX_MIB_PER_WINDOW * MIB) throw flood(`${MAX_MIB_PER_WINDOW} MiB`);
  }
}

function flood(bound: string): Error {
  return new Error(`The agent flooded its output: more than ${bound} in ${FLOOD_WINDOW_SECS} s.`);
}
