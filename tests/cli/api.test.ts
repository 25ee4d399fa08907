import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { Validator } from '@seriousme/openapi-schema-validator';
import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import type { Fact } from '../../src-main/api/events.ts';
import { eventsIn } from '../../src-main/cli/event-stream.ts';
import { DialIn } from '../support/dial-in.ts';
import { ADMIN_KEY, startTestFleet, type TestFleet } from '../support/fleet.ts';
import { routesOf } from '../support/routes.ts';

async function listen({ url }: TestFleet, key = ADMIN_KEY, query = '') {
  const request = get(`${url}/api/events${query}`, { headers: { authorization: `Bearer ${key}` } });
  onTestFinished(() => void request.destroy());
  const [response] = (await once(request, 'response')) as [IncomingMessage];
  const facts = eventsIn<Fact>(response.on('error', () => undefined));
  const upTo = async (type: Fact['type']) => {
    const read: Fact[] = [];
    while (read.at(-1)?.type !== type) {
      const next = await facts.next();
      if (next.done) throw new Error(`The stream ended before ${type}`);
      read.push(next.value);
    }
    return read;
  };
  await upTo('ready');
  return { upTo, rest: () => Array.fromAsync(facts) };
}

async function addWorker({ operator, url }: TestFleet, namespace: string) {
  const identity = { namespace, name: 'worker', type: 'worker' } as const;
  const worker = await DialIn.register(url, {
    ...identity,
    ...(await operator.keys.create(identity)),
  });
  onTestFinished(() => worker[Symbol.dispose]());
  return {
    give: (prompt: string) =>
      operator.delegations.create({ namespace, target: { name: 'worker' }, prompt }),
  };
}

test('the OpenAPI document is valid, and has every route of the table', async () => {
  const fleet = await startTestFleet();
  const { body } = await fleet.rest('GET', '/openapi.json');
  expect(await new Validator().validate(structuredClone(body))).toEqual({ valid: true });

  const described = Object.entries(body.paths as Record<string, object>).flatMap(
    ([path, methods]) => Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );
  expect(new Set([...described, 'GET /openapi.json'])).toEqual(new Set(routesOf(fleet.api)));
});

interface Operation {
  responses: { 200: { content: { 'application/json': { schema: z.core.JSONSchema.JSONSchema } } } };
}

test('the public routes answer as the document says', async () => {
  const fleet = await startTestFleet({ agents: { coder: { approval: 'ask' } } });
  const steps = [{ id: 'a', target: { name: 'coder' }, prompt: 'say hi' }];
  await fleet.rest('POST', '/workflows', { name: 'relay', steps });
  const { paths } = (await fleet.rest('GET', '/openapi.json')).body as {
    paths: Record<string, Record<string, Operation>>;
  };
  const call = async (method: string, route: string, id = '', input?: object) => {
    const { body } = await fleet.rest(method, route.replace(/{\w+}/, id), input);
    const { content } = paths[route]![method.toLowerCase()]!.responses[200];
    return z.fromJSONSchema(content['application/json'].schema).parse(body) as { id: string };
  };
  const prompt = 'write a.txt A';
  const session = await call('POST', '/sessions', '', { agent: 'coder', prompt });
  await fleet.reaches(session.id, 'waiting');
  await call('GET', '/inbox');
  await call('POST', '/sessions/{id}/cancel', session.id);
  const work = await call('POST', '/delegations', '', { target: { name: 'coder' }, prompt });
  await call('GET', '/delegations/{id}', work.id);
  await call('POST', '/workflows/{name}/run', 'relay', { inputs: {} });
  for (const route of ['/sessions', '/delegations', '/agents', '/control-plane/state']) {
    expect(await call('GET', route)).not.toEqual({ items: [] });
  }
});

test("the operator's stream carries content, with secrets masked", async () => {
  const fleet = await startTestFleet({ agents: { coder: { approval: 'ask' } } });
  await fleet.operator.secrets.set({ name: 'token', value: 'a-secret-value' });
  const stream = await listen(fleet);
  await fleet.operator.sessions.start({
    agent: 'coder',
    prompt: 'shell echo a-secret-value\nsay hi',
  });
  const before = await stream.upTo('inbox.added');
  expect(before.at(-1)).toMatchObject({ item: { call: { command: 'echo [secret]' } } });
  const [item] = (await fleet.operator.inbox.list()).items;
  await fleet.operator.inbox.decide({ id: item!.id, decision: 'allow' });
  const after = await stream.upTo('delegation.ended');
  expect(after).toContainEqual(expect.objectContaining({ type: 'inbox.removed', id: item!.id }));
  expect(after.at(-1)).toMatchObject({ delegation: { status: 'completed', result: 'hi' } });
  expect(JSON.stringify([before, after])).not.toContain('a-secret-value');
});

test("an observer hears only its namespace's lobby, until its key is revoked", async () => {
  const settings = '[namespaces.quiet]\nmetadata_only = true';
  const fleet = await startTestFleet({ settings, agents: { coder: { namespace: 'quiet' } } });
  const observer = { namespace: 'quiet', name: 'eye', type: 'observer' } as const;
  const { key } = await fleet.operator.keys.create(observer);
  const stream = await listen(fleet, key);
  await (await addWorker(fleet, 'other')).give('elsewhere');
  await fleet.operator.sessions.start({ agent: 'coder', prompt: 'say private' });
  const work = await stream.upTo('delegation.ended');
  expect(await fleet.rest('GET', '/openapi.json', undefined, key)).toMatchObject({ status: 403 });
  await fleet.operator.keys.revoke(observer);

  const facts = [...work, ...(await stream.rest())];
  const types = facts.map(({ type }) => type).filter((type) => type !== 'delegation.queued');
  expect(types).toEqual(['delegation.started', 'delegation.ended', 'revoked']);
  expect(JSON.stringify(facts)).not.toMatch(/private|elsewhere|other/);
});

test('a reader that stalls is cut off and told so, while one that follows other work is not', async () => {
  const fleet = await startTestFleet({ settings: '[namespaces.bulk]\nmetadata_only = true' });
  const [own, bulk] = [await addWorker(fleet, 'local'), await addWorker(fleet, 'bulk')];
  const { id } = await own.give('mine');
  const [stalled, choosy] = [
    await listen(fleet),
    await listen(fleet, ADMIN_KEY, `?delegation=${id}`),
  ];
  // Well over the bound and the sockets' buffers together.
  for (let round = 0; round < 80; round++) {
    await fleet.operator.delegations.cancel(await bulk.give('x'.repeat(200_000)));
  }
  await fleet.operator.delegations.cancel({ id });
  expect((await stalled.rest()).at(-1)).toMatchObject({ type: 'overflow' });
  expect(await choosy.upTo('delegation.ended')).toMatchObject([{ delegation: { id } }]);
});
