import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { WebSocketServer, type WebSocket } from 'ws';
import { joinAsPrimary, joinAsWorker, type Work } from '../../src-client/index.ts';
import { inSeconds, type Frame } from '../support/dial-in.ts';
import { identity, joined, owned, puppet, wireUrl } from './joined.ts';

const W1 = { name: 'w1' };

describe('with Flotilla', () => {
  test('whatever a worker returns or throws becomes one outcome', async () => {
    const { as, boss } = await joined();
    const answers: Record<string, () => unknown> = {
      text: () => 'ahoy \ud800',
      nothing: () => undefined,
      number: () => 7,
      huge: () => '\0'.repeat(500_000),
      throws: () => Promise.reject(new Error('no wind')),
    };
    const work = (({ prompt }) => answers[prompt]!()) as Work;
    owned(await joinAsWorker(work, { ...as('w1'), labels: { skill: 'all' }, capacity: 3 }));
    const ask = async (prompt: string) =>
      (await boss.delegate({ labels: { skill: 'all' } }, prompt)).outcome;

    expect(await ask('text')).toEqual({ status: 'completed', result: 'ahoy \ufffd' });
    expect(await ask('nothing')).toEqual({ status: 'completed', result: '' });
    expect((await ask('number')).error).toContain('must be a string');
    expect((await ask('huge')).result?.slice(-50)).toContain('500000 characters total');
    expect(await ask('throws')).toEqual({ status: 'failed', error: 'no wind' });
    await expect(ask('x'.repeat(2_000_000))).rejects.toThrow('over 1048576 bytes');
    await expect(boss.delegate({ name: 'nobody' }, '')).rejects.toMatchObject({ code: -32004 });
    expect(await boss.list()).toMatchObject([
      { name: 'boss', capacity: 0 },
      { name: 'w1', type: 'worker', labels: { skill: 'all' }, active: 0, capacity: 3 },
    ]);
  });

  test('a child names its parent, keeps to its deadline, and is cancelled with it', async () => {
    const { as, boss } = await joined();
    const [w1, w2] = [await puppet(as('w1')), await puppet(as('w2'))];
    const stop = new AbortController();
    const root = await boss.delegate(W1, 'root', { timeoutSecs: 100, signal: stop.signal });
    const parent = await w1.next();
    const handed = await parent.delegate({ name: 'w2' }, 'child', { timeoutSecs: 1000 });
    const child = await w2.next();
    expect(child).toMatchObject({ chain: ['local/boss', 'local/w1'], deadline: parent.deadline });

    stop.abort(new Error('enough'));
    expect(await root.outcome).toEqual({ status: 'cancelled', error: 'enough' });
    expect(await handed.outcome).toMatchObject({ status: 'cancelled' });
    await expect.poll(() => String(child.signal.reason)).toContain('enough');
  });

  test('a cancel that comes too late gives the real outcome', async () => {
    const { as, boss } = await joined();
    owned(await joinAsWorker(() => 'done', as('w1')));
    const work = await boss.delegate(W1, '');
    await work.outcome;
    expect(await work.cancel()).toEqual({ status: 'completed', result: 'done' });
  });

  test('a mistake in joining is named at once', async () => {
    const { as } = await joined();
    const join = (changes: object) => joinAsPrimary({ ...as('boss'), ...changes });
    await expect(join({ key: 'wrong' })).rejects.toThrow('does not know this key');
    await expect(join({ name: 'other' })).rejects.toThrow('does not belong to primary local/other');
    await expect(join({ key: '' })).rejects.toThrow('FLOTILLA_KEY is not set');
    await expect(join({ url: '127.0.0.1:1' })).rejects.toThrow('must look like ws://');
    // Aborted, so that nothing is dialled even if the check were gone.
    const afar = { url: 'ws://fleet.invalid/cp', signal: AbortSignal.abort(new Error('unused')) };
    await expect(join(afar)).rejects.toThrow('unencrypted');
    await expect(join({ ...afar, allowInsecure: true })).rejects.toThrow('unused');
  });

  test('a revoked key ends it for good', async () => {
    const { as, operator } = await joined();
    const { key } = await operator.keys.create({ name: 'brief', type: 'worker' });
    const { agent } = await puppet({ ...as('brief'), key });
    await operator.keys.revoke({ namespace: 'local', name: 'brief' });
    await expect(agent.closed).rejects.toMatchObject({ code: 401 });
  });
});

describe('with a server that has only the plain protocol', () => {
  /** Answers `cp/register`, and then only what `answers` lets it. */
  async function plainServer(answers: (frame: Frame) => boolean = () => true, lease = 45) {
    const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
    onTestFinished(() => server.close());
    await once(server, 'listening');
    const sockets: WebSocket[] = [];
    const heard: Frame[] = [];
    server.on('connection', (socket) => {
      sockets.push(socket);
      socket.on('message', (data: Buffer) => {
        const frame = JSON.parse(data.toString()) as Frame;
        heard.push(frame);
        const ack = { protocol_version: 1, heartbeat_interval_secs: 0, lease_expiry_secs: lease };
        const result = frame.method === 'cp/register' ? ack : answers(frame) && { ok: true };
        if (frame.method && result) socket.send(JSON.stringify({ id: frame.id, result }));
      });
    });
    const forward = (admission: number) => {
      const params = { delegation_id: 'same', admission, prompt: '', deadline: inSeconds(60) };
      sockets.at(-1)!.send(JSON.stringify({ id: admission, method: 'cp/delegate', params }));
    };
    const options = { ...identity('w1'), url: wireUrl((server.address() as AddressInfo).port) };
    const calls = (method: string) => heard.filter((frame) => frame.method === method);
    return { options, server, sockets, heard, calls, forward };
  }

  test('a checkpoint passes at once, and only plain methods are sent', async () => {
    const { options, heard, calls, forward } = await plainServer();
    const worker = await puppet({ ...options, extensions: ['checkpoint', 'progress'] });
    forward(1);
    const task = await worker.next();
    await task.checkpoint('go');
    task.progress('going');
    task.finish('gone');
    await expect.poll(() => calls('cp/delegate_result')).toHaveLength(1);
    expect(heard.flatMap(({ method }) => method ?? [])).toEqual([
      'cp/register',
      'cp/delegate_result',
    ]);
  });

  test('a cancel is matched by its token, and an extension must be asked for', async () => {
    const { options, sockets, forward } = await plainServer();
    const worker = await puppet(options);
    forward(1);
    forward(2);
    const [old, fresh] = [await worker.next(), await worker.next()];
    const params = { delegation_id: 'same', admission: 1, reason: 'late' };
    sockets[0]!.send(JSON.stringify({ id: 3, method: 'cp/cancel', params }));
    await once(old.signal, 'abort');
    expect(fresh.signal.aborted).toBe(false);
    await expect(fresh.checkpoint('go')).rejects.toThrow("extensions: ['checkpoint']");
  });

  test('it drops a server that falls silent, and comes back after longer and longer waits', async () => {
    let answering = true;
    const { options, server, heard, calls, forward } = await plainServer(() => answering, 0.3);
    const onRetry = vi.fn<(cause: Error, waitMs: number) => void>();
    const worker = await puppet({ ...options, onRetry });
    // Three in a row outlast the lease.
    const methods = () => heard.map(({ method }) => method).join('');
    await expect.poll(methods).toContain('cp/heartbeat'.repeat(3));
    answering = false;
    server.on('connection', (socket) => socket.once('message', () => forward(1)));
    const task = await worker.next();
    await expect.poll(() => String(task.signal.reason)).toContain('did not answer for 0.3 s');

    await expect.poll(() => onRetry.mock.calls.length).toBeGreaterThan(1);
    const [first, second] = onRetry.mock.calls.map(([, waitMs]) => waitMs);
    expect(first).toBeLessThanOrEqual(250);
    expect(second).toBeGreaterThanOrEqual(250);
    const ids = calls('cp/register').map(
      ({ params }) => (params as { instance_id: string }).instance_id,
    );
    expect(new Set(ids).size).toBe(1);
  });
});
