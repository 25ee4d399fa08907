import type { Clock } from '../../base/clock.ts';
import type { Frame, Piece } from './frame.ts';
import { Inflow, MAX_LINE_BYTES, Outflow, slicesOf } from './stream.ts';

const BEATS_PER_LEASE = 8;
/** The initiator waits this much longer, so that the serving machine has had time to stop. */
const GRACE_IN_LEASES = 1 / 4;
const NOTHING: Piece = { seq: 0, piece: Buffer.alloc(0) };

export type ConduitFrame = Omit<Frame, 'visit' | 'instance'>;

export interface ConduitParts {
  readonly clock: Clock;
  readonly side: 'initiating' | 'serving';
  readonly leaseMs: number;
  /** The most bytes that a piece may have now. */
  pieceBytes(): number;
  /** May lose, repeat or delay the frame. */
  transmit(frame: ConduitFrame): void;
  /** Its lease is over, and it takes no more frames. */
  expired(): void;
}

export interface ConduitListener {
  /** Each line that the other end sent, once and in order. */
  hear(line: string): void;
  /** The last that it hears, though it may still say why. With no `fault`, the other end was out of reach for a whole lease. */
  broken(fault?: string): void;
}

/**
 * One end of an ordered, acknowledged stream of lines over a network that promises neither.
 *
 * The serving end stamps each frame with its own time, and the initiating end returns the latest
 * stamp. The serving end's lease runs from that stamp, and the initiator's from when it heard it.
 * So a delayed frame extends nothing, and the serving end always gives up first.
 */
export class Conduit implements Disposable {
  readonly #parts: ConduitParts;
  readonly #outflow = new Outflow();
  readonly #inflow = new Inflow();
  readonly #timer: Disposable;
  /** Absent once it is finished, after which it only settles what is still on its way. */
  #listener?: ConduitListener;
  #stamp = 0;
  /** The milliseconds since the lease was last renewed. */
  #silence: () => number;
  #flushing = false;
  #owesAck = false;
  /** The oldest piece at the last beat. If it is still the oldest, it was lost. */
  #oldest?: Piece;

  /** What a serving machine answers to a first frame, while keeping nothing. */
  static greeting(clock: Clock): ConduitFrame {
    return { ...NOTHING, ack: 0, stamp: clock.now() };
  }

  /** Whether a frame opens a conduit. One that does stops doing so before that conduit expires. */
  static opens({ seq, piece, stamp }: ConduitFrame, clock: Clock, leaseMs: number): boolean {
    const age = clock.now() - stamp;
    return seq === 0 && piece.length > 0 && age >= 0 && age <= leaseMs;
  }

  constructor(parts: ConduitParts, listener: ConduitListener) {
    this.#parts = parts;
    this.#listener = listener;
    this.#silence = stopwatch(parts.clock);
    this.#timer = parts.clock.every(parts.leaseMs / BEATS_PER_LEASE, () => this.#beat());
    if (parts.side === 'initiating') this.#transmit(NOTHING);
  }

  send(line: string): void {
    const fault = this.#outflow.write(line);
    if (fault === undefined) this.#flushSoon();
    else queueMicrotask(() => this.#break(fault));
  }

  receive(frame: ConduitFrame): void {
    if (this.#expire() || !this.#renew(frame)) return;
    this.#outflow.acknowledge(frame.ack);
    this.#owesAck ||= frame.piece.length > 0;
    this.#flushSoon();
    if (this.#inflow.overflows) return;
    for (const line of this.#inflow.read(frame)) this.#listener?.hear(line);
    if (this.#inflow.overflows as boolean)
      this.#break(`A message is over ${MAX_LINE_BYTES} bytes.`);
  }

  /** Frames were probably lost, so it does not wait for a beat to send them again. */
  resend(): void {
    for (const piece of this.#outflow.unacknowledged) {
      for (const slice of slicesOf(piece, this.#parts.pieceBytes())) this.#transmit(slice);
    }
    this.#owesAck = this.#listener !== undefined;
    this.#flush();
  }

  /** Hears no more lines, and stops its heartbeat once those that it sent are delivered. */
  finish(): void {
    this.#listener = undefined;
  }

  [Symbol.dispose](): void {
    this.#flush();
    this.finish();
    this.#timer[Symbol.dispose]();
  }

  #renew({ stamp, ack }: ConduitFrame): boolean {
    const { clock, side } = this.#parts;
    // Only the first greeting counts, or a later one could open the conduit a second time.
    if (side === 'initiating' && ack === 0 && this.#stamp > 0) return false;
    if (stamp > this.#stamp) [this.#stamp, this.#silence] = [stamp, stopwatch(clock)];
    return true;
  }

  #expire(): boolean {
    const { clock, side, leaseMs } = this.#parts;
    const holds =
      side === 'serving'
        ? Math.max(this.#silence(), clock.now() - (this.#stamp || Infinity)) <= leaseMs
        : this.#silence() <= leaseMs * (1 + GRACE_IN_LEASES);
    if (holds) return false;
    this.#timer[Symbol.dispose]();
    this.#break();
    this.#parts.expired();
    return true;
  }

  #break(fault?: string): void {
    const listener = this.#listener;
    this.finish();
    listener?.broken(fault);
  }

  #beat(): void {
    if (this.#expire() || (!this.#listener && this.#outflow.drained)) return;
    const [oldest] = this.#outflow.unacknowledged;
    if (oldest === this.#oldest) return this.resend();
    this.#oldest = oldest;
    this.#owesAck = true;
    this.#flush();
  }

  #flushSoon(): void {
    if (this.#flushing) return;
    this.#flushing = true;
    queueMicrotask(() => {
      this.#flushing = false;
      this.#flush();
    });
  }

  #flush(): void {
    // Until it is greeted, the initiator has no stamp to open the conduit with.
    const room = this.#stamp === 0 ? 0 : this.#parts.pieceBytes();
    for (const piece of this.#outflow.cut(room)) this.#transmit(piece);
    if (this.#owesAck) this.#transmit(NOTHING);
  }

  #transmit(piece: Piece): void {
    const { clock, side } = this.#parts;
    this.#owesAck = false;
    const stamp = side === 'serving' ? clock.now() : this.#stamp;
    this.#parts.transmit({ ...piece, ack: this.#inflow.count, stamp });
  }
}

/** Wall time counts a sleep, which monotonic time may not, but it can be put back. The longer counts. */
function stopwatch(clock: Clock): () => number {
  const [wall, monotonic] = [clock.now(), clock.monotonic()];
  return () => Math.max(clock.now() - wall, clock.monotonic() - monotonic);
}
