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
  /** The number of the piece that follows, if one does. */
  seq: count,
  /** How many pieces the sender has received. */
  ack: count,
  /** A time on the serving machine's clock: its own now, or the latest that the other has heard. */
  stamp: count,
});

/** One NATS message: a line of JSON, and then a piece of a conduit's stream, which may be empty. */
export interface Frame extends z.output<typeof headerSchema> {
  readonly piece: Buffer;
}

export function encode({ piece, ...header }: Frame): Buffer {
  return Buffer.concat([Buffer.from(`${JSON.stringify(header)}\n`), piece]);
}

export function decode(data: Buffer): Frame | undefined {
  const end = data.subarray(0, MAX_HEADER_BYTES).indexOf(NEWLINE);
  const header = read(headerSchema, data.toString('utf8', 0, Math.max(end, 0)));
  return header && { ...header, piece: data.subarray(end + 1) };
}
