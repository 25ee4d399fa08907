import * as fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import type { Clock } from '../../src-main/base/clock.ts';
import { Mask } from '../../src-main/base/mask.ts';
import { Conduit, type ConduitFrame } from '../../src-main/runtimes/link/conduit.ts';
import { Exchange, type Talk } from '../../src-main/runtimes/link/exchange.ts';
import { decode, MAX_HEADER_BYTES } from '../../src-main/runtimes/link/frame.ts';
import type { Uplink } from '../../src-main/runtimes/link/uplink.ts';
import type { VisitNews } from '../../src-main/runtimes/link/messages.ts';
import { MAX_LINE_BYTES } from '../../src-main/runtimes/link/stream.ts';

const LEASE_MS = 8000;
const BEAT_MS = LEASE_MS / 8;

/** Fake timers cannot be disposed of by themselves. */
const owned = (timer: NodeJS.Timeout) => ({ [Symbol.dispose]: () => clearTimeout(timer) });
const clock: Clock = {
  now: () => Date.now(),
  monotonic: () => Date.now(),
  after: (milliseconds, action) => owned(setTimeout(action, milliseconds)),
  every: (milliseconds, action) => owned(setInterval(action, milliseconds)),
};

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** The delays of a frame's copies. With none, it is lost. */
const fates = (longest: number) =>
  fc.array(fc.array(fc.nat(longest), { maxLength: 2 }), { maxLength: 80, size: 'max' });
const texts = fc.array(fc.string({ unit: 'grapheme', maxLength: 40 }), {
  minLength: 1,
  maxLength: 8,
});

/** Sends texts to a machine that echoes them, over a network that `fateAt` rules. */
async function converse(
  sent: string[],
  fateAt: (elapsed: number) => number[],
  leases: number,
  roomAt: (elapsed: number) => number = () => 50,
) {
  const maxPayload = () => MAX_HEADER_BYTES + roomAt(clock.now() - began);
  const began = clock.now();
  const seen = {
    visits: 0,
    served: [] as string[],
    echoed: [] as string[],
    servingEnd: 0,
    initiatingEnd: 0,
  };
  const exchangeOf = (machine: string, deliver: (data: Buffer) => void) => {
    const publish = (_: string, data: Buffer) => {
      if (decode(data)!.piece.length > maxPayload() - MAX_HEADER_BYTES) return;
      for (const delay of fateAt(clock.now() - began)) setTimeout(deliver, delay, data);
    };
    const serve = (_: string, talk: Talk<VisitNews>) => {
      seen.visits++;
      return {
        hear: (order: object) => {
          const { reason } = order as { reason: string };
          seen.served.push(reason);
          talk.send({ type: 'notice', text: reason });
        },
        broken: () => (seen.servingEnd = clock.now()),
      };
    };
    const uplink = {
      get maxPayload() {
        return maxPayload();
      },
      publish,
    } as unknown as Uplink;
    const self = { machine, instance: machine, leaseSecs: LEASE_MS / 1000 };
    return {
      self,
      exchange: new Exchange({ clock, mask: new Mask(), self, uplink: () => uplink, serve }),
    };
  };
  const near = exchangeOf('near', (data) => far.exchange.receive('serving', 'near', data));
  const far: typeof near = exchangeOf('far', (data) =>
    near.exchange.receive('initiating', 'far', data),
  );
  const talk = near.exchange.call(far.self, {
    hear: (news) => seen.echoed.push((news as { text: string }).text),
    broken: () => (seen.initiatingEnd = clock.now()),
  });
  for (const reason of sent) talk.send({ type: 'cancel', reason });
  await vi.advanceTimersByTimeAsync(leases * LEASE_MS);
  vi.clearAllTimers();
  return seen;
}

test('a short spell of loss, repeats, disorder and changes of max_payload loses nothing', async () => {
  const rooms = fc.array(fc.integer({ min: 10, max: 200 }), { minLength: 4, maxLength: 4 });
  await fc.assert(
    fc.property(texts, fates(BEAT_MS), rooms, async (sent, plan, room) => {
      const seen = await converse(
        sent,
        (elapsed) => (elapsed < LEASE_MS / 2 ? (plan.pop() ?? []) : [1]),
        2,
        (elapsed) => room[Math.min(Math.floor(elapsed / BEAT_MS), 3)]!,
      );
      expect(seen).toEqual({
        visits: 1,
        served: sent,
        echoed: sent,
        servingEnd: 0,
        initiatingEnd: 0,
      });
    }),
    { seed: 7, numRuns: 40 },
  );
});

test('whatever the network does, work is served at most once, in order, and the server stops first', async () => {
  const delays = fc.constantFrom(10, BEAT_MS, LEASE_MS, 3 * LEASE_MS).chain(fates);
  await fc.assert(
    fc.property(texts, delays, async (sent, plan) => {
      const seen = await converse(sent, () => plan.pop() ?? [], 20);
      expect(seen.visits).toBeLessThanOrEqual(1);
      expect(seen.served).toEqual(sent.slice(0, seen.served.length));
      expect(seen.echoed).toEqual(seen.served.slice(0, seen.echoed.length));
      expect(seen.servingEnd > 0).toBe(seen.visits === 1);
      expect(seen.initiatingEnd).toBeGreaterThan(seen.servingEnd);
    }),
    { seed: 7, numRuns: 100 },
  );
});

test('a line that is too long to send breaks the conduit, which can still say so', async () => {
  const transmit = vi.fn<(frame: ConduitFrame) => void>();
  const parts = { clock, leaseMs: LEASE_MS, pieceBytes: () => 100, transmit, expired: vi.fn() };
  const broken = (fault = '') => conduit.send(fault);
  using conduit: Conduit = new Conduit({ ...parts, side: 'serving' }, { hear: vi.fn(), broken });
  conduit.receive(Conduit.greeting(clock));
  conduit.send('x'.repeat(MAX_LINE_BYTES));
  await vi.advanceTimersByTimeAsync(0);
  expect(transmit.mock.lastCall?.[0].piece.toString()).toBe(
    `A message is over ${MAX_LINE_BYTES} bytes.\n`,
  );
});

test('a line that never ends breaks the conduit at a named bound', () => {
  const broken = vi.fn();
  const parts = {
    clock,
    leaseMs: LEASE_MS,
    pieceBytes: () => 1,
    transmit: vi.fn(),
    expired: vi.fn(),
  };
  using conduit = new Conduit({ ...parts, side: 'serving' }, { hear: vi.fn(), broken });
  const piece = Buffer.alloc(MAX_LINE_BYTES / 4, 'x');
  for (let seq = 0; seq < 6; seq++) conduit.receive({ seq, piece, ack: 0, stamp: clock.now() });
  expect(broken.mock.calls).toEqual([[`A message is over ${MAX_LINE_BYTES} bytes.`]]);
});

test.each(['initiating', 'serving'] as const)(
  'a clock that is put back does not lengthen the lease of the %s end',
  async (side) => {
    let jump = 0;
    const jumpy = { ...clock, now: () => Date.now() + jump };
    const broken = vi.fn();
    const parts = { leaseMs: LEASE_MS, pieceBytes: () => 1, transmit: vi.fn(), expired: vi.fn() };
    using conduit = new Conduit({ ...parts, side, clock: jumpy }, { hear: vi.fn(), broken });
    conduit.receive(Conduit.greeting(jumpy));
    jump = -3_600_000;
    await vi.advanceTimersByTimeAsync(LEASE_MS / 2);
    expect(broken).not.toHaveBeenCalled();
    await vi.advanceTimersByTimeAsync(LEASE_MS);
    expect(broken).toHaveBeenCalledOnce();
  },
);
