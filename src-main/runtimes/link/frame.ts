import { z } from 'zod';
import { read } from './messages.ts';

/** Room for the header within a server's `max_payload`. */
export const MAX_HEADER_BYTES = 512;
export const NEWLINE = 0x0a;

const id = z.string().regex(/^[\w-]{1,64}$/);
const count = z.int().min(0);

const headerSchema = z.object({
  visit: id,
  /** The run of the serving machine that the visit belongs to. A restart voids its visits. */
  instance: id,
  /**
   * The number of the piece that follows, if one does. For a slice it is a list, with the slice's
   * offset and the piece's length, so that a version that knows no slices takes none for a piece.
   */
  seq: z.union([count, z.tuple([count, count, count])]),
  /** How many pieces the sender has received. */
  ack: count,
  /** A time on the serving machine's clock: its own now, or the latest that the other has heard. */
  stamp: count,
});

export interface Piece {
  readonly seq: number;
  readonly piece: Buffer;
  /** Set if these bytes are only part of the piece: where they start, and how long the whole is. */
  readonly slice?: { readonly offset: number; readonly total: number };
}

/** One NATS message: a line of JSON, and then a piece of a conduit's stream, which may be empty. */
export type Frame = Omit<z.output<typeof headerSchema>, 'seq'> & Piece;

export function encode({ piece, seq, slice, ...others }: Frame): Buffer {
  const header = { ...others, seq: slice ? [seq, slice.offset, slice.total] : seq };
  return Buffer.concat([Buffer.from(`${JSON.stringify(header)}\n`), piece]);
}

export function decode(data: Buffer): Frame | undefined {
  const end = data.subarray(0, MAX_HEADER_BYTES).indexOf(NEWLINE);
  const header = read(headerSchema, data.toString('utf8', 0, Math.max(end, 0)));
  if (!header) return undefined;
  const piece = data.subarray(end + 1);
  if (typeof header.seq === 'number') return { ...header, seq: header.seq, piece };
  const [seq, offset, total] = header.seq;
  return { ...header, seq, piece, slice: { offset, total } };
}
