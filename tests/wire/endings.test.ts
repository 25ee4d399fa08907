import { describe, expect, test } from 'vitest';
import { inSeconds, type DialIn } from '../support/dial-in.ts';
import { startPlane } from './plane.ts';

const D1 = { delegation_id: 'd-1', admission: 1 };
const PARTIES = { ...D1, from: 'prod/boss', to: 'prod/w1' };
const STAMP = { seq: expect.any(Number), ts: expect.stringMatching(/Z$/), namespace: 'prod' };

interface Ending {
  name: string;
  seconds?: number;
  act: (agents: { boss: DialIn; worker: DialIn }) => unknown;
  terminal?: object;
  cancel?: string;
  event: object;
  /** The part of the event that an agent wrote. */
  content?: object;
}

const ENDINGS: Ending[] = [
  {
    name: 'a result',
    act: ({ worker }) =>
      worker.call('cp/delegate_result', { ...D1, status: 'cancelled', result: 'r', error: 'e' }),
    terminal: { status: 'cancelled', result: 'r', error: 'e' },
    event: { event: 'delegation_completed', status: 'cancelled' },
    content: { result_excerpt: 'r', error: 'e' },
  },
  {
    name: 'a cancel',
    act: ({ boss }) => boss.call('cp/cancel', { ...D1, reason: 'why' }),
    cancel: 'why',
    event: { event: 'delegation_cancelled', by: 'prod/boss' },
    content: { reason: 'why' },
  },
  {
    name: 'the deadline',
    seconds: 1,
    act: () => undefined,
    terminal: { status: 'timeout', error: 'deadline exceeded' },
    cancel: 'deadline exceeded',
    event: { event: 'delegation_completed', status: 'timeout', error: 'deadline exceeded' },
  },
  {
    name: 'losing the target',
    act: ({ worker }) => {
      worker.socket.terminate();
    },
    terminal: { status: 'target_disconnected', error: 'prod/w1 disconnected' },
    event: {
      event: 'delegation_completed',
      status: 'target_disconnected',
      error: 'prod/w1 disconnected',
    },
  },
  {
    name: 'losing the initiator',
    act: ({ boss }) => {
      boss.socket.close();
    },
    cancel: 'initiator prod/boss disconnected',
    event: {
      event: 'delegation_cancelled',
      by: 'control-plane',
      reason: 'initiator prod/boss disconnected',
    },
  },
];

async function eventAbout(observer: DialIn, topic: string): Promise<unknown> {
  return (await observer.take(({ params }) => JSON.stringify(params).includes(topic))).params;
}

describe.each([false, true])('with metadata_only = %s', (hidden) => {
  test.each(ENDINGS)('work ends by $name', async (ending) => {
    const plane = await startPlane(`[namespaces.prod]\nmetadata_only = ${String(hidden)}`);
    const [boss, worker] = [await plane.join('boss'), await plane.join('w1')];
    const eye = await plane.join('eye');
    await boss.delegate('w1', { delegation_id: 'd-1', deadline: inSeconds(ending.seconds ?? 60) });
    await worker.next('cp/delegate');
    await ending.act({ boss, worker });

    expect(await eventAbout(eye, 'd-1')).toEqual({
      ...STAMP,
      ...PARTIES,
      event: 'delegation_requested',
      deadline: expect.stringMatching(/Z$/),
      chain: ['prod/boss'],
      prompt_excerpt: hidden ? undefined : 'hello',
    });
    const content = hidden ? {} : ending.content;
    expect(await eventAbout(eye, 'd-1')).toEqual({
      ...STAMP,
      ...PARTIES,
      ...ending.event,
      ...content,
    });
    for (const [agent, method, params] of [
      [boss, 'cp/delegate_result', ending.terminal],
      [worker, 'cp/cancel', ending.cancel && { reason: ending.cancel }],
    ] as const) {
      if (params) expect(await agent.next(method)).toEqual({ ...D1, ...params });
      if (agent.socket.readyState === agent.socket.OPEN) expect(await agent.unread()).toEqual([]);
    }
  });
});

test('seq counts only what was watched in the namespace, and never starts again', async () => {
  const plane = await startPlane();
  await plane.join('w1');
  const first = await plane.join('eye');
  expect(await first.next('cp/event')).toEqual({
    ...STAMP,
    seq: 1,
    event: 'agent_registered',
    agent: 'prod/eye',
    type: 'observer',
    instance_id: 'eye-1',
    labels: {},
  });
  await plane.join('outsider');
  expect(await first.unread()).toEqual([]);
  first.socket.close();
  await first.closed;
  await plane.join('w2');
  expect(await (await plane.join('eye')).next('cp/event')).toMatchObject({ seq: 2 });
});

test('only a heartbeat renews a lease', async () => {
  const plane = await startPlane('heartbeat_interval_secs = 1\nlease_expiry_secs = 2');
  const [eye, worker] = [await plane.join('eye'), await plane.join('w1')];
  using _traffic = setInterval(() => {
    eye.post('cp/heartbeat', { instance_id: '' });
    worker.post('cp/list_agents');
    worker.post('cp/heartbeat', {});
    worker.socket.ping();
  }, 100);
  expect(await worker.closed).toEqual({ code: 1008, reason: 'lease expired' });
  const { params } = await eye.take((frame) => JSON.stringify(frame).includes('deregistered'));
  expect(params).toMatchObject({ agent: 'prod/w1', instance_id: 'w1-1', reason: 'lease_expired' });
});

test('a frame over max_frame_bytes ends its sender and its work', async () => {
  const plane = await startPlane('max_frame_bytes = 1000');
  const [boss, worker] = [await plane.join('boss'), await plane.join('w1')];
  await boss.delegate('w1');
  worker.send('x'.repeat(1001));
  expect(await worker.closed).toMatchObject({ code: 1009 });
  expect(await boss.next('cp/delegate_result')).toMatchObject({ status: 'target_disconnected' });
});

test('shutdown tells both sides, then closes every socket with 1012', async () => {
  const plane = await startPlane();
  const [boss, worker] = [await plane.join('boss'), await plane.join('w1')];
  const unregistered = await plane.connect('w2');
  await boss.delegate('w1', { delegation_id: 'd-1' });
  await plane.stop();
  const reason = 'control plane shutting down';
  const terminal = { ...D1, status: 'target_disconnected', error: reason };
  expect(await boss.next('cp/delegate_result')).toEqual(terminal);
  expect(await worker.next('cp/cancel')).toEqual({ ...D1, reason });
  for (const { closed } of [boss, worker, unregistered]) {
    expect(await closed).toEqual({ code: 1012, reason });
  }
});
