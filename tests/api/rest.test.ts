import { expect, test } from 'vitest';
import { DialIn } from '../support/dial-in.ts';
import { startTestFleet } from '../support/fleet.ts';

test('a session is started, held, allowed and found again over REST', async () => {
  const { rest, reaches } = await startTestFleet({ agents: { coder: {} } });
  const started = await rest('POST', '/sessions', {
    agent: 'coder',
    prompt: 'write a 100%\nsay done',
    paused: true,
  });
  const id = String(started.body.id);
  const { held, delegation = '' } = await reaches(id, 'paused');
  expect((await rest('GET', '/inbox')).body).toMatchObject({ items: [{ id: held[0]?.id }] });
  expect((await rest('POST', `/inbox/${held[0]?.id ?? ''}`, { decision: 'allow' })).status).toBe(
    200,
  );
  expect((await rest('POST', `/sessions/${id}/step`)).body).toMatchObject({
    id,
    state: 'stepping',
  });
  await reaches(id, 'completed');

  const record = {
    id: delegation,
    from: 'operator',
    to: 'local/coder',
    status: 'completed',
    result: 'done',
  };
  expect((await rest('GET', `/delegations/${delegation}`)).body).toMatchObject(record);
  expect((await rest('GET', '/delegations?q=100%25&limit=5')).body).toMatchObject({
    items: [record],
  });
  expect((await rest('GET', '/delegations?q=absent')).body).toMatchObject({ items: [] });
  expect((await rest('GET', '/control-plane/state')).body).toMatchObject({
    roster: [{ name: 'coder', type: 'worker' }],
    registries: { agents: [{ name: 'coder' }] },
    health: [{ agent: 'local/coder' }],
    recent: [record],
  });
});

test.each([
  ['POST', '/sessions', { agent: 'coder' }, 400, 'prompt'],
  ['POST', '/sessions', { agent: 'coder', prompt: 'x', pased: true }, 400, 'pased'],
  ['POST', '/sessions', { agent: 'coder', prompt: 'x'.repeat(300_000) }, 400, 'max_prompt_bytes'],
  ['POST', '/sessions', { agent: 'nobody', prompt: 'x' }, 404, 'nobody'],
  ['POST', '/delegations', { target: {}, prompt: 'x' }, 400, 'exactly one'],
  ['POST', '/sessions/nothing/pause', undefined, 404, 'nothing'],
  ['POST', '/inbox/nothing', { decision: 'allow' }, 404, 'nothing'],
])('%s %s is refused with its cause (%#)', async (method, path, body, status, cause) => {
  const { rest } = await startTestFleet({ agents: { coder: {} } });
  expect(await rest(method, path, body)).toMatchObject({
    status,
    body: { message: expect.stringContaining(cause) },
  });
  expect((await rest('GET', '/sessions')).body).toEqual({ items: [] });
});

test("an observer reads its own namespace's lobby, without private content, and nothing else", async () => {
  const { rest, operator, url, reaches } = await startTestFleet({
    settings: '[namespaces.quiet]\nmetadata_only = true',
    agents: { near: { namespace: 'quiet' }, far: {} },
  });
  const { key } = await operator.keys.create({ namespace: 'quiet', name: 'eye', type: 'observer' });
  const identity = { namespace: 'quiet', name: 'boss', type: 'primary' } as const;
  using boss = await DialIn.register(url, {
    ...identity,
    ...(await operator.keys.create(identity)),
  });
  await boss.delegate('near', { prompt: 'say confidential' });
  expect(await boss.next('cp/delegate_result')).toMatchObject({
    status: 'completed',
    result: 'confidential',
  });
  await reaches(
    (await operator.sessions.start({ agent: 'far', prompt: 'say hi' })).id,
    'completed',
  );

  const { body } = await rest('GET', '/lobby', undefined, key);
  expect(body).toMatchObject({ roster: [{ name: 'near' }, { name: 'boss' }] });
  expect(JSON.stringify(body)).not.toMatch(/confidential|local\/far/);
  for (const path of ['/sessions', '/delegations', '/control-plane/state', '/keys', '/changes']) {
    expect((await rest('GET', path, undefined, key)).status).toBe(403);
  }
});
