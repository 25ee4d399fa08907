import { NEWLINE } from './frame.ts';

const MIB = 1024 * 1024;
export const MAX_LINE_BYTES = 16 * MIB;
const MAX_BACKLOG_BYTES = 64 * MIB;
/** Pieces on their way at once. Few, so that a slow network does not keep a heartbeat waiting. */
const WINDOW = 8;

export interface Piece {
  readonly seq: number;
  readonly piece: Buffer;
}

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

/** Puts the lines together again. A piece that is not the next one is dropped, and comes again. */
export class Inflow {
  /** How many pieces it has taken. */
  count = 0;
  #begun: Buffer[] = [];
  #begunBytes = 0;

  get overflows(): boolean {
    return this.#begunBytes > MAX_LINE_BYTES;
  }

  read({ seq, piece }: Piece): string[] {
    if (seq !== this.count || piece.length === 0) return [];
    this.count++;
    const end = piece.lastIndexOf(NEWLINE) + 1;
    const whole = end === 0 ? [] : [...this.#begun.splice(0), piece.subarray(0, end)];
    this.#begun.push(piece.subarray(end));
    this.#begunBytes = (end === 0 ? this.#begunBytes : 0) + piece.length - end;
    return Buffer.concat(whole).toString().split('\n').slice(0, -1);
  }
}
