import { expect, test } from 'vitest';
import type { DialIn } from '../support/dial-in.ts';
import { startPlane } from './plane.ts';

const SMALL_QUEUE = 'max_frame_bytes = 300000\nmax_outbound_queue_bytes = 400000';
const LARGE_TEXT = 'x'.repeat(200_000);

/** Stops `big` from reading and delegates to it until its queue is full. Returns what got in. */
async function clog(boss: DialIn, big: DialIn) {
  big.socket.pause();
  const accepted: object[] = [];
  for (const prompt of [LARGE_TEXT, '']) {
    let reply = await boss.delegate('big', { prompt });
    for (; !reply.error; reply = await boss.delegate('big', { prompt })) {
      accepted.push(reply.result as object);
    }
    expect(reply.error.code).toBe(-32007);
  }
  return accepted;
}

test('a burst far over the length of the queue reaches a peer that reads', async () => {
  const plane = await startPlane();
  const [boss, big] = [await plane.join('boss'), await plane.join('big')];
  const ids = Array.from({ length: 1000 }, (_, index) => String(1000 + index));
  for (const id of ids) await boss.delegate('big', { delegation_id: id });
  big.socket.terminate();
  for (const id of ids) {
    expect(await boss.next('cp/delegate_result')).toMatchObject({ delegation_id: id });
  }
});

test('a target with a full queue stays connected, and later gets it all in order', async () => {
  const plane = await startPlane(SMALL_QUEUE);
  const [boss, big] = [await plane.join('boss'), await plane.join('big')];
  const accepted = await clog(boss, big);
  big.socket.resume();
  for (const { admission } of accepted as { admission: number }[]) {
    expect(await big.next('cp/delegate')).toMatchObject({ admission });
  }
  expect(await boss.unread()).toEqual([]);
  expect((await boss.delegate('big')).error).toBeUndefined();
});

test('a cancel that meets a full queue closes the peer, and is not lost silently', async () => {
  const plane = await startPlane(SMALL_QUEUE);
  const [boss, big] = [await plane.join('boss'), await plane.join('big')];
  const [first] = await clog(boss, big);
  await boss.call('cp/cancel', { ...first, reason: 'r'.repeat(1000) });
  expect(await boss.next('cp/delegate_result')).toMatchObject({ status: 'target_disconnected' });
  big.socket.resume();
  expect(await big.closed).toEqual({ code: 1008, reason: 'outbound queue overflow' });
});

test('an initiator that does not read its results is closed', async () => {
  const plane = await startPlane(SMALL_QUEUE);
  const [boss, big] = [await plane.join('boss'), await plane.join('big')];
  for (let count = 0; count < 200; count++) await boss.delegate('big');
  boss.socket.pause();
  while (!big.inbox.some(({ method }) => method === 'cp/cancel')) {
    const work = (await big.next('cp/delegate')) as object;
    await big.call('cp/delegate_result', { ...work, status: 'completed', result: LARGE_TEXT });
  }
  boss.socket.resume();
  expect(await boss.closed).toEqual({ code: 1008, reason: 'outbound queue overflow' });
});

test('a peer that asks and never reads the replies is closed', async () => {
  const plane = await startPlane();
  const labels = Object.fromEntries(
    Array.from({ length: 128 }, (_, key) => [key, 'v'.repeat(1000)]),
  );
  const [boss, worker] = [await plane.join('boss'), await plane.join('w1', { labels })];
  await boss.delegate('w1');
  worker.socket.pause();
  for (let count = 0; count < 600; count++) worker.post('cp/list_agents');
  expect(await boss.next('cp/delegate_result')).toMatchObject({ status: 'target_disconnected' });
  worker.socket.resume();
  expect(await worker.closed).toEqual({ code: 1008, reason: 'outbound queue overflow' });
});

test('a write that stalls ends the connection', async () => {
  const plane = await startPlane('write_timeout_secs = 1');
  const [boss, big] = [await plane.join('boss'), await plane.join('big')];
  big.socket.pause();
  for (let count = 0; count < 80; count++) await boss.delegate('big', { prompt: LARGE_TEXT });
  expect(await boss.next('cp/delegate_result')).toMatchObject({ status: 'target_disconnected' });
  big.socket.resume();
  expect(await big.closed).toMatchObject({ code: 1006 });
});

test('a stalled peer delays neither the drain of the others nor, for long, the end', async () => {
  const plane = await startPlane(`${SMALL_QUEUE}\nshutdown_drain_secs = 1`);
  const [boss, big] = [await plane.join('boss'), await plane.join('big')];
  const accepted = await clog(boss, big);
  await plane.stop();
  expect(await boss.closed).toMatchObject({ code: 1012 });
  expect(boss.inbox).toHaveLength(accepted.length);
  big.socket.resume();
  expect(await big.closed).toMatchObject({ code: 1006 });
});
