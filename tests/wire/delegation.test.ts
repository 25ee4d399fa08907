import { describe, expect, test } from 'vitest';
import { inSeconds } from '../support/dial-in.ts';
import { startPlane } from './plane.ts';

const MIB = 1024 * 1024;
const D1 = { delegation_id: 'd-1', admission: 1 };
const LARGE_LIMITS = `max_frame_bytes = ${4 * MIB}\nmax_result_bytes = ${2 * MIB}`;

describe('cp/delegate', () => {
  test('is acknowledged, forwarded and answered with exactly the fields of the contract', async () => {
    const plane = await startPlane();
    const [boss, worker] = [await plane.join('boss'), await plane.join('w1')];
    const deadline = `${inSeconds(60).slice(0, 19)}Z`;
    const ack = await boss.delegate('w1', {
      delegation_id: 'd-1',
      deadline: deadline.replace('Z', '.000000000+00:00'),
      parent_admission: null,
      chain: ['forged'],
    });
    expect(ack.result).toEqual({ ...D1, assigned_to: 'prod/w1' });
    expect(await worker.take()).toEqual({
      jsonrpc: '2.0',
      id: 1,
      method: 'cp/delegate',
      params: { ...D1, prompt: 'hello', deadline, from: 'prod/boss', chain: ['prod/boss'] },
    });
    const report = { ...D1, status: 'completed', result: '' };
    const reply = await worker.call('cp/delegate_result', { ...report, error: null, extra: 1 });
    expect(reply.result).toEqual({ ok: true });
    expect(await boss.next('cp/delegate_result')).toEqual(report);
  });

  test('gives each refusal its code', async () => {
    const plane = await startPlane('max_prompt_bytes = 8');
    const [boss, worker] = [await plane.join('boss'), await plane.join('w1')];
    await plane.join('w2');
    await plane.join('outsider');
    const eye = await plane.join('eye');
    await boss.delegate('w1', { delegation_id: 'live' });
    for (const [caller, overrides, code, fragment] of [
      [eye, { prompt: 1 }, -32003, 'read-only'],
      [boss, { prompt: undefined }, -32602, 'params.prompt'],
      [boss, { deadline: '2030-01-01T00:00:00' }, -32602, 'params.deadline'],
      [boss, { deadline: '2030-02-30T00:00:00Z' }, -32602, 'params.deadline'],
      [boss, { deadline: '2030-01-01T00:00Z' }, -32602, 'params.deadline'],
      [boss, { delegation_id: 'x'.repeat(1025) }, -32602, '1024 bytes'],
      [boss, { prompt: '世世世' }, -32602, 'max_prompt_bytes'],
      [boss, { delegation_id: 'live' }, -32008, 'live'],
      [boss, { parent_delegation_id: 'live' }, -32602, 'requires parent_admission'],
      [boss, { parent_admission: 1 }, -32602, 'without parent_delegation_id'],
      [boss, { parent_delegation_id: 'live', parent_admission: 1 }, -32602, 'not in flight'],
      [boss, { target: {} }, -32602, 'target'],
      [boss, { target: { name: 'w2', labels: {} } }, -32602, 'target'],
      [boss, { target: { name: 'outsider' } }, -32004, ''],
      [boss, { target: { name: 'eye' } }, -32004, ''],
      [boss, { target: { name: 'w1' }, deadline: inSeconds(-1) }, -32005, 'at capacity'],
      [worker, {}, -32003, 'workers may not initiate'],
      [boss, { target: { name: 'boss' } }, -32003, 'cycle'],
      [boss, { deadline: '2001-01-01t00:00:00z' }, -32003, 'in the past'],
      [boss, { deadline: inSeconds(1900) }, -32003, '1800'],
    ] as const) {
      const { error } = await caller.delegate('w2', overrides);
      expect(error).toEqual({ code, message: expect.stringContaining(fragment) });
    }
    expect((await boss.delegate('w2')).result).toMatchObject({ admission: 2 });
  });

  test('lets a child take the very deadline that its parent was sent with', async () => {
    const plane = await startPlane(
      '[namespaces.prod]\nmax_depth = 2\nallow_worker_initiation = true',
    );
    const [boss, w1, w2] = [
      await plane.join('boss'),
      await plane.join('w1'),
      await plane.join('w2'),
    ];
    const deadline = inSeconds(60).replace('Z', '999999Z');
    await boss.delegate('w1', { delegation_id: 'd-1', deadline });
    await w1.delegate('w2', { parent_delegation_id: 'd-1', parent_admission: 1, deadline });
    expect(await w2.next('cp/delegate')).toMatchObject({ chain: ['prod/boss', 'prod/w1'] });
  });
});

describe('results and cancels', () => {
  test('count only from the right connection, with the right token', async () => {
    const plane = await startPlane();
    const [otherBoss, otherWorker] = [await plane.join('boss'), await plane.join('w1')];
    const [boss, worker] = [await plane.join('boss'), await plane.join('w1')];
    await boss.delegate('w1', { delegation_id: 'd-1' });

    const replies = [
      await otherWorker.call('cp/delegate_result', { ...D1, status: 'failed' }),
      await worker.call('cp/delegate_result', { ...D1, admission: 2, status: 'failed' }),
    ];
    expect(replies).toMatchObject([{ result: { ok: true } }, { result: { ok: true } }]);
    const refusals = [
      await otherBoss.call('cp/cancel', { ...D1, reason: '' }),
      await boss.call('cp/cancel', { ...D1, admission: 2, reason: '' }),
      await boss.call('cp/cancel', { ...D1, delegation_id: 'unknown', reason: '' }),
    ];
    const refusal = { code: -32003, message: 'delegation is not in flight for this instance' };
    expect(refusals.map(({ error }) => error)).toEqual([refusal, refusal, refusal]);

    await boss.call('cp/cancel', { ...D1, reason: 'enough' });
    expect(await worker.next('cp/cancel')).toEqual({ ...D1, reason: 'enough' });
    await worker.call('cp/delegate_result', { ...D1, status: 'cancelled' });
    expect(await boss.unread()).toEqual([]);
  });

  test('an error response to a forward fails the work, and no other', async () => {
    const plane = await startPlane();
    const [boss, worker] = [await plane.join('boss'), await plane.join('big')];
    await boss.delegate('big');
    await boss.delegate('big', { delegation_id: 'second' });
    const [first, second] = [await worker.take(), await worker.take()];
    const error = { code: -32003, message: 'not a worker' };
    boss.send({ jsonrpc: '2.0', id: first.id, error });
    worker.send({ jsonrpc: '2.0', id: second.id, error });
    expect(await boss.next('cp/delegate_result')).toEqual({
      delegation_id: 'second',
      admission: 2,
      status: 'failed',
      error: 'prod/big refused the delegation: not a worker',
    });
    expect(await boss.unread()).toEqual([]);
  });
});

describe('what a stock client could not read', () => {
  test('a forward over 1 MiB is refused, and uses no token', async () => {
    const plane = await startPlane(LARGE_LIMITS);
    const boss = await plane.join('boss');
    await plane.join('w1');
    const { error } = await boss.delegate('w1', { prompt: '\0'.repeat(200_000) });
    expect(error).toEqual({ code: -32602, message: expect.stringContaining(String(MIB)) });
    const { result } = await boss.delegate('w1', { prompt: 'x'.repeat(200_000) });
    expect(result).toMatchObject({ admission: 1 });
  });

  test('a result is cut to fit 1 MiB, and half a surrogate pair is replaced', async () => {
    const plane = await startPlane(LARGE_LIMITS);
    const [boss, worker] = [await plane.join('boss'), await plane.join('w1')];
    await boss.delegate('w1', { delegation_id: 'd-1' });
    const report = { ...D1, status: 'failed', result: 'x'.repeat(2 * MIB), error: 'a\ud83d' };
    await worker.call('cp/delegate_result', report);
    const terminal = await boss.take();
    expect(Buffer.byteLength(JSON.stringify(terminal))).toBeLessThanOrEqual(MIB);
    expect(terminal.params).toMatchObject({
      result: expect.stringContaining(`x\n…[truncated by control plane: ${2 * MIB} bytes total]`),
      error: 'a\ufffd',
    });
  });
});
