import { describe, expect, test } from 'vitest';
import { DialIn, registration } from '../support/dial-in.ts';
import { AGENTS, startPlane } from './plane.ts';

const request = (params: unknown) => ({ jsonrpc: '2.0', id: 7, method: 'cp/register', params });
const claiming = (overrides: object) => request(registration(AGENTS.w1, overrides));
const manyLabels = Object.fromEntries(Array.from({ length: 129 }, (_, index) => [index, 'x']));

describe('the upgrade', () => {
  test('holds a slot for each socket, registered or not, until it ends', async () => {
    const plane = await startPlane('max_connections_per_identity = 2');
    const first = await plane.connect('w1');
    await plane.join('w1');
    await expect(plane.connect('w1')).rejects.toThrow('503');
    await plane.join('w2');
    first.socket.close();
    await first.closed;
    await plane.join('w1');
  });

  test('failed logins are limited, and never lock out a valid key', async () => {
    const plane = await startPlane();
    for (let count = 0; count < 100; count++) {
      await expect(DialIn.connect(plane.url, 'wrong')).rejects.toThrow('401');
    }
    await expect(DialIn.connect(plane.url, 'wrong')).rejects.toThrow('429');
    await plane.join('w1');
  });
});

describe('cp/register', () => {
  test('refuses each fault with its code, then closes', async () => {
    const plane = await startPlane();
    const faults: [object | string, number, number, string][] = [
      ['{', 0, -32602, 'malformed frame'],
      [{ ...claiming({}), jsonrpc: '1.0' }, 7, -32600, 'jsonrpc'],
      [{ ...claiming({}), id: null }, 0, -32600, 'id'],
      [{ ...claiming({}), method: 'cp/heartbeat' }, 7, -32001, 'cp/register'],
      [{ jsonrpc: '2.0', id: 7 }, 7, -32001, 'cp/register'],
      [request(undefined), 7, -32602, 'invalid params'],
      [claiming({ type: 'Worker' }), 7, -32602, 'params.type'],
      [claiming({ labels: null }), 7, -32602, 'params.labels'],
      [claiming({ labels: { a: 1 } }), 7, -32602, 'params.labels.a'],
      [claiming({ labels: manyLabels }), 7, -32602, '128 labels'],
      [claiming({ labels: { ['k'.repeat(1025)]: '' } }), 7, -32602, '1024 bytes'],
      [claiming({ instance_id: 'i'.repeat(1025) }), 7, -32602, '1024 bytes'],
      [claiming({ max_delegated_sessions: -1 }), 7, -32602, 'max_delegated_sessions'],
      [claiming({ protocol_version: 2, name: 'other' }), 7, -32009, 'protocol_version'],
      [claiming({ name: 'other', instance_id: '' }), 7, -32002, 'prod/other'],
      [claiming({ namespace: 'dev' }), 7, -32002, 'dev/w1'],
      [claiming({ type: 'primary' }), 7, -32002, 'primary'],
      [claiming({ instance_id: ' \t' }), 7, -32602, 'instance_id'],
    ];
    for (const [frame, id, code, fragment] of faults) {
      const client = await plane.connect('w1');
      client.send(frame);
      const error = { code, message: expect.stringContaining(fragment) };
      expect(await client.take()).toEqual({ jsonrpc: '2.0', id, error });
      expect(await client.closed).toEqual({ code: 1008, reason: 'registration refused' });
    }
  });

  test('clamps capacity to the cap of the identity, or else the default', async () => {
    const plane = await startPlane('default_max_delegated_sessions_cap = 4');
    for (const [name, advertised, effective] of [
      ['w1', undefined, 1],
      ['w1', 0, 0],
      ['w1', 9, 4],
      ['big', 5000, 2000],
    ] as const) {
      const client = await plane.connect(name);
      const params = registration(AGENTS[name], { max_delegated_sessions: advertised });
      expect((await client.call('cp/register', params)).result).toEqual({
        protocol_version: 1,
        heartbeat_interval_secs: 15,
        lease_expiry_secs: 45,
        effective_max_delegated_sessions: effective,
      });
    }
  });

  test('limits the observers of a namespace', async () => {
    const plane = await startPlane('max_observers_per_namespace = 1');
    await plane.join('eye');
    await expect(plane.join('eye')).rejects.toThrow('max_observers_per_namespace');
  });

  test('closes a socket that only pings, or opens with a binary frame', async () => {
    const plane = await startPlane('register_timeout_secs = 1');
    const [silent, binary] = [await plane.connect('w1'), await plane.connect('w1')];
    silent.socket.ping();
    binary.socket.send(Buffer.from('{}'));
    expect(await binary.closed).toEqual({ code: 1008, reason: 'the first frame must be text' });
    expect(await silent.closed).toEqual({ code: 1008, reason: 'registration timeout' });
  });
});

describe('after registration', () => {
  test('a bad frame gets its error, and the socket stays open', async () => {
    const plane = await startPlane();
    const client = await plane.join('boss');
    const valid = { jsonrpc: '2.0', id: 5, method: 'cp/list_agents' };
    const faults: [object | string, number, number, string][] = [
      ['not json', 0, -32602, 'malformed frame'],
      ['null', 0, -32602, 'malformed frame'],
      [[valid], 0, -32602, 'malformed frame'],
      [{ ...valid, id: '5' }, 0, -32602, 'malformed frame'],
      [{ ...valid, id: -1 }, 0, -32602, 'malformed frame'],
      [{ ...valid, id: 1.5 }, 0, -32602, 'malformed frame'],
      [{ ...valid, method: 3 }, 0, -32602, 'malformed frame'],
      [{ ...valid, error: 'no' }, 0, -32602, 'malformed frame'],
      [{ ...valid, jsonrpc: undefined }, 5, -32600, 'jsonrpc'],
      [{ ...valid, id: undefined }, 0, -32600, 'id'],
      [{ ...valid, method: 'cp/register' }, 5, -32601, 'cp/register'],
      [{ ...valid, method: 'constructor' }, 5, -32601, 'constructor'],
      [{ ...valid, method: 'cp/heartbeat' }, 5, -32602, 'invalid params'],
      [{ ...valid, method: 'cp/cancel', params: {} }, 5, -32602, 'params.delegation_id'],
    ];
    for (const [frame, id, code, fragment] of faults) {
      client.send(frame);
      const error = { code, message: expect.stringContaining(fragment) };
      expect(await client.take()).toEqual({ jsonrpc: '2.0', id, error });
    }
  });

  test('responses and binary frames get no answer', async () => {
    const plane = await startPlane();
    const client = await plane.join('boss');
    client.send({});
    client.send({ id: 1, result: {} });
    client.send({ id: 1, error: { code: 1, message: '' } });
    client.socket.send(Buffer.from('x'));
    expect(await client.unread()).toEqual([]);
  });

  test('cp/list_agents shows the namespace, oldest first, with its own count of load', async () => {
    const plane = await startPlane();
    const worker = await plane.join('w1', { labels: { a: 'b' }, max_delegated_sessions: 2 });
    await plane.join('outsider');
    await (await plane.join('boss')).delegate('w1');
    await worker.call('cp/heartbeat', { instance_id: 'any', active_delegated_sessions: 9 });
    const row = (name: string, type: string) => ({ name, type, instance_id: `${name}-1` });
    expect((await worker.call('cp/list_agents')).result).toEqual({
      namespace: 'prod',
      agents: [
        {
          ...row('w1', 'worker'),
          labels: { a: 'b' },
          active_sessions: 1,
          max_delegated_sessions: 2,
        },
        { ...row('boss', 'primary'), labels: {}, active_sessions: 0, max_delegated_sessions: 1 },
      ],
    });
  });
});
