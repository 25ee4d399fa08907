import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { CODES } from '../../src-main/wire/envelope.ts';
import { DialIn, inSeconds, registration } from '../support/dial-in.ts';
import { AGENTS, startPlane } from '../wire/plane.ts';
import { effort } from './effort.ts';

const ODD = ['', '__proto__', 'constructor', '\0', '\ud800', '"', 'w1', 'x'.repeat(2000)];
const odd = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom<unknown>(...ODD, -1, 0, 1, 0.5, 2 ** 32, 2 ** 64, null, undefined),
  fc.constantFrom('0000-01-01T00:00:00Z', '9999-12-31T23:59:60+23:59'),
  fc.dictionary(fc.constantFrom(...ODD), fc.constantFrom(...ODD), { maxKeys: 2 }),
);

/** The value, with now and then a part of it replaced. */
function bent(value: unknown): fc.Arbitrary<unknown> {
  const kept =
    typeof value === 'object' && value !== null
      ? fc.record(Object.fromEntries(Object.entries(value).map(([key, part]) => [key, bent(part)])))
      : fc.constant(value);
  return fc.oneof({ arbitrary: kept, weight: 10 }, { arbitrary: odd, weight: 1 });
}

function framesOf(requests: [string, object][]) {
  const whole = fc
    .oneof(...requests.map(([method, params]) => bent({ jsonrpc: '2.0', id: 1e9, method, params })))
    .map((frame) => JSON.stringify(frame ?? null));
  const cut = fc.tuple(whole, fc.nat(200)).map(([text, length]) => text.slice(0, length));
  return fc.oneof({ arbitrary: whole, weight: 10 }, { arbitrary: cut, weight: 1 });
}

const REFUSALS = Object.values(CODES).filter((code) => code !== CODES.internal);

function expectOnlyRefusals({ inbox }: DialIn) {
  for (const { jsonrpc, error } of inbox.splice(0)) {
    expect(jsonrpc).toBe('2.0');
    if (error) expect(REFUSALS).toContain(error.code);
  }
}

test('any frame from a member is served or refused, and its socket stays open', async () => {
  const plane = await startPlane('lease_expiry_secs = 3600');
  const members = [await plane.join('boss'), await plane.join('w1'), await plane.join('eye')];
  const work = { delegation_id: 'd', prompt: 'p', deadline: inSeconds(1700) };
  const ending = { delegation_id: 'd', admission: 1 };
  const frame = framesOf([
    ['cp/delegate', { ...work, target: { name: 'w1' } }],
    ['cp/delegate', { ...work, target: { labels: { a: 'b' } } }],
    [
      'cp/delegate',
      { ...work, target: { name: 'w1' }, parent_delegation_id: 'd', parent_admission: 1 },
    ],
    ['cp/delegate_result', { ...ending, status: 'completed', result: 'r', error: null }],
    ['cp/cancel', { ...ending, reason: 'r' }],
    ['cp/heartbeat', { instance_id: 'w1-1', active_delegated_sessions: 1 }],
    ['cp/list_agents', {}],
    ['cp/register', registration(AGENTS.w1)],
    ['cp/checkpoint', { ...ending, call: { kind: 'shell', title: 't', command: 'ls' } }],
  ]);
  await fc.assert(
    fc.property(fc.nat(2), fc.array(frame, { maxLength: 10 }), async (index, frames) => {
      const member = members[index]!;
      for (const text of frames) member.send(text);
      // Its id is one that no bent frame has.
      member.send({ jsonrpc: '2.0', id: 123_456_789, method: 'cp/list_agents' });
      const { result } = await member.take(({ id, method }) => id === 123_456_789 && !method);
      expect(result).toHaveProperty('agents.length', members.length);
      members.forEach(expectOnlyRefusals);
    }),
    effort(150),
  );
  expect((await plane.operator.status.get()).warnings).toEqual([]);
});

test('a first frame registers the identity of its key, or gets a refusal and is closed', async () => {
  const plane = await startPlane('max_connections_per_identity = 1000');
  const frame = framesOf([['cp/register', registration(AGENTS.w1, { labels: { a: 'b' } })]]);
  await fc.assert(
    fc.property(frame, async (text) => {
      using client = await DialIn.connect(plane.url, AGENTS.w1.key);
      client.send(text);
      const { error } = await client.take();
      if (error) {
        expect(REFUSALS).toContain(error.code);
        expect(await client.closed).toMatchObject({ code: 1008 });
        return;
      }
      // Half a surrogate pair is replaced on its way out.
      const { labels = {}, instance_id } = (
        JSON.parse(text.replaceAll('\\ud800', '\ufffd')) as { params: Record<string, unknown> }
      ).params;
      const { result } = await client.call('cp/list_agents');
      const newest = (result as { agents: { labels: object }[] }).agents.at(-1);
      expect(newest).toMatchObject({ name: 'w1', type: 'worker', instance_id });
      expect(JSON.stringify(newest?.labels)).toBe(JSON.stringify(labels));
    }),
    effort(80),
  );
});
