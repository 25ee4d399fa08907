import { NEWLINE, type Piece } from './frame.ts';

const MIB = 1024 * 1024;
export const MAX_LINE_BYTES = 16 * MIB;
const MAX_BACKLOG_BYTES = 64 * MIB;
/** Pieces on their way at once. Few, so that a slow network does not keep a heartbeat waiting. */
const WINDOW = 8;

/** Cuts lines into numbered pieces, and keeps each piece until it is acknowledged. */
export class Outflow {
  readonly #uncut: Buffer[] = [];
  #unacknowledged: Piece[] = [];
  #backlogBytes = 0;
  #next = 0;

  get unacknowledged(): readonly Piece[] {
    return this.#unacknowledged;
  }

  get drained(): boolean {
    return this.#uncut.length === 0 && this.#unacknowledged.length === 0;
  }

  /** Gives the bound that it hit, if it did. */
  write(line: string): string | undefined {
    const bytes = Buffer.from(`${line}\n`);
    if (bytes.length > MAX_LINE_BYTES) return `A message is over ${MAX_LINE_BYTES} bytes.`;
    if (this.#backlogBytes + bytes.length > MAX_BACKLOG_BYTES) {
      return `Over ${MAX_BACKLOG_BYTES} bytes wait to cross the link.`;
    }
    this.#backlogBytes += bytes.length;
    this.#uncut.push(bytes);
    return undefined;
  }

  acknowledge(count: number): void {
    this.#unacknowledged = this.#unacknowledged.filter(({ seq }) => seq >= count);
  }

  /** The new pieces that there is room for in the window. */
  cut(pieceBytes: number): Piece[] {
    const from = this.#unacknowledged.length;
    while (pieceBytes > 0 && this.#uncut.length > 0 && this.#unacknowledged.length < WINDOW) {
      this.#unacknowledged.push({ seq: this.#next++, piece: this.#take(pieceBytes) });
    }
    return this.#unacknowledged.slice(from);
  }

  #take(bytes: number): Buffer {
    const parts: Buffer[] = [];
    let room = bytes;
    for (let line; room > 0 && (line = this.#uncut.shift()); room -= line.length) {
      parts.push(line.subarray(0, room));
      if (line.length > room) this.#uncut.unshift(line.subarray(room));
    }
    const piece = Buffer.concat(parts);
    this.#backlogBytes -= piece.length;
    return piece;
  }
}

/**
 * A piece as it can be sent now, which is in slices if it was cut for a larger `max_payload`.
 * It cannot be cut anew, since the other end may have it already.
 */
export function* slicesOf({ seq, piece }: Piece, bytes: number): Generator<Piece, void, void> {
  if (piece.length <= bytes) return yield { seq, piece };
  for (let offset = 0; bytes > 0 && offset < piece.length; offset += bytes) {
    yield {
      seq,
      piece: piece.subarray(offset, offset + bytes),
      slice: { offset, total: piece.length },
    };
  }
}

/** Puts the lines together again. A piece that is not the next one is dropped, and comes again. */
export class Inflow {
  /** How many pieces it has taken. */
  count = 0;
  /** How much of the next piece it has taken, in slices. */
  #offset = 0;
  #begun: Buffer[] = [];
  #begunBytes = 0;

  get overflows(): boolean {
    return this.#begunBytes > MAX_LINE_BYTES;
  }

  read(given: Piece): string[] {
    const piece = this.#takeNew(given);
    if (piece.length === 0) return [];
    const end = piece.lastIndexOf(NEWLINE) + 1;
    const whole = end === 0 ? [] : [...this.#begun.splice(0), piece.subarray(0, end)];
    this.#begun.push(piece.subarray(end));
    this.#begunBytes = (end === 0 ? this.#begunBytes : 0) + piece.length - end;
    return Buffer.concat(whole).toString().split('\n').slice(0, -1);
  }

  #takeNew({ seq, piece, slice }: Piece): Buffer {
    const { offset, total } = slice ?? { offset: 0, total: piece.length };
    if (seq !== this.count || offset > this.#offset) return Buffer.alloc(0);
    const fresh = piece.subarray(this.#offset - offset);
    this.#offset += fresh.length;
    if (fresh.length > 0 && this.#offset >= total) [this.count, this.#offset] = [seq + 1, 0];
    return fresh;
  }
}
