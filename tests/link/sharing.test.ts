import { connect } from '@nats-io/transport-node';
import { expect, onTestFinished, test } from 'vitest';
import { systemClock as clock } from '../../src-main/base/clock.ts';
import { Mask } from '../../src-main/base/mask.ts';
import { Exchange } from '../../src-main/runtimes/link/exchange.ts';
import { listen, type Uplink } from '../../src-main/runtimes/link/uplink.ts';
import {
  subjects,
  type Here,
  type VisitNews,
  type Order,
} from '../../src-main/runtimes/link/messages.ts';
import { FULL } from '../sessions/family.ts';
import { answer, identity, soon, startMachine } from './machines.ts';
import { startNats } from './network.ts';

test('only agents of shared namespaces are offered, and a private one stays private', async () => {
  const nats = await startNats();
  const secret = '[namespaces.vault]\nmetadata_only = true';
  const [KEEPER, EYE] = [
    identity('keeper', 'worker', 'vault'),
    identity('eye', 'observer', 'vault'),
  ];
  const [desk, laptop, attic] = await Promise.all([
    startMachine(nats, 'desk', {
      agents: {
        coder: {},
        hidden: { namespace: 'home' },
        mate: { namespace: 'team', labels: { a: 'b' } },
      },
      identities: [KEEPER, EYE],
      settings: secret,
      link: { share: ['local', 'team', 'vault'] },
    }),
    startMachine(nats, 'laptop', { agents: { unshared: {} }, link: { share: [] } }),
    startMachine(nats, 'attic', { identities: [EYE], settings: secret }),
  ]);
  const [, eye] = await Promise.all([desk.dialIn(EYE), attic.dialIn(EYE)]);
  const keeper = await desk.dialIn(KEEPER);
  await soon(attic.linked).toEqual(['local/coder@desk', 'team/mate@desk', 'vault/keeper@desk']);
  await soon(laptop.status).toMatchObject({
    lastError: expect.stringContaining('vault is metadata_only') as string,
  });
  await soon(laptop.linked).toEqual(['local/coder@desk', 'team/mate@desk']);
  expect(desk.cable.carried()).not.toMatch(/hidden|"eye"|unshared/);
  await expect(
    laptop.delegations.create({ target: { labels: { a: 'b' } }, prompt: 'Hi' }),
  ).rejects.toThrow('No agent matches');

  const work = await attic.delegations.create({
    target: { name: 'keeper@desk' },
    prompt: 'Private words',
  });
  await answer(keeper, (await keeper.next('cp/delegate')) as object, 'Private answer');
  expect(await attic.outcomeOf(work)).toMatchObject({ status: 'completed' });
  expect(JSON.stringify(await eye.unread())).toContain('delegation_completed');
  expect(JSON.stringify(await eye.unread())).not.toContain('Private');

  const cut = await attic.delegations.create({ target: { name: 'keeper@desk' }, prompt: 'More' });
  await keeper.next('cp/delegate');
  await desk.relink({ share: ['team'] });
  expect(await attic.outcomeOf(cut)).toMatchObject({
    error: 'The namespace vault is no longer shared.',
  });
  await keeper.next('cp/cancel');
  await soon(attic.linked).toEqual(['team/mate@desk']);
  await laptop.relink({ share: ['Local'] });
  await soon(async () => JSON.stringify(await laptop.status())).toContain('Did you mean local?');
  await desk.rest('DELETE', '/links/home');
  await soon(attic.linked).toEqual([]);
});

test('a second machine with the same name is kept off until the first has gone', async () => {
  const nats = await startNats();
  const [first, laptop] = await Promise.all([
    startMachine(nats, 'desk', { agents: { old: {} } }),
    startMachine(nats, 'laptop'),
  ]);
  await laptop.sees('local/old@desk');
  const second = await startMachine(nats, 'desk', { agents: { young: {} } });
  await soon(second.status).toMatchObject({
    reachability: 'unreachable',
    lastError: expect.stringContaining('is called desk already') as string,
  });
  await soon(first.status).toMatchObject({
    lastError: expect.stringContaining('also wants the name') as string,
  });
  await soon(laptop.linked).toEqual(['local/old@desk']);
  await first.stop();
  await soon(laptop.linked).toEqual(['local/young@desk']);
  expect(await second.status()).not.toHaveProperty('lastError');
});

test('a machine that asks for what was not offered, or talks nonsense, gets nowhere', async () => {
  const nats = await startNats();
  const [desk] = await Promise.all([
    startMachine(nats, 'desk', { agents: { coder: FULL, hidden: { ...FULL, namespace: 'home' } } }),
    startMachine(nats, 'attic', { agents: { far: FULL } }),
  ]);
  await desk.sees('local/far@attic');
  const connection = await connect({ servers: nats.url });
  onTestFinished(() => connection.close());
  const uplink = {
    maxPayload: 4096,
    publish: connection.publish.bind(connection),
  } as unknown as Uplink;
  using exchange = new Exchange({
    clock,
    mask: new Mask(),
    self: { machine: 'odd', instance: 'odd', leaseSecs: 30 },
    uplink: () => uplink,
    serve: () => expect.unreachable(),
  });
  const here = Promise.withResolvers<Here>();
  listen(
    connection,
    subjects.presence('desk'),
    (_, data) => here.resolve(JSON.parse(data.toString()) as Here),
    here.reject,
  );
  listen(
    connection,
    subjects.reply('odd', '*'),
    (from, data) => exchange.receive('initiating', from, data),
    here.reject,
  );
  for (const junk of [
    '',
    '{',
    'null',
    '{"type":"here","offers":7}',
    '{"visit":"a"}\nx',
    '\0\n\n',
  ]) {
    for (const subject of [
      subjects.presence('odd'),
      subjects.serve('desk', 'odd'),
      subjects.reply('desk', 'odd'),
    ]) {
      connection.publish(subject, junk);
    }
  }
  connection.publish(subjects.presence('odd'), '{"type":"roll-call"}');
  const station = { ...(await here.promise), machine: 'desk' };
  expect(station.offers.map(({ name }) => name)).toEqual(['coder']);

  const work = {
    type: 'work',
    namespace: 'local',
    name: 'coder',
    prompt: 'write a.txt A',
    from: 'operator',
    above: [],
    depth: 0,
    approval: 'full',
    metadataOnly: false,
    listens: false,
  };
  const errorFor = (changes: object) =>
    new Promise((resolve, broken) => {
      const hear = (news: VisitNews) => news.type === 'outcome' && resolve(news.error);
      exchange.call(station, { hear, broken }).send({ ...work, ...changes } as Order);
    });
  expect(await errorFor({ namespace: 'home', name: 'hidden' })).toContain('shares no agent');
  expect(await errorFor({ namespace: 'home', name: 'absent' })).toContain('shares no agent');
  expect(await errorFor({ metadataOnly: true })).toContain('shares no agent');
  expect(await errorFor({ name: 'far@attic' })).toContain('cannot read');
  expect(await errorFor({ depth: -1 })).toContain('cannot read');
  expect(await errorFor({ depth: 4 })).toContain('max_depth');
  expect(await errorFor({ prompt: 'x'.repeat(1024 * 1024) })).toContain('max_prompt_bytes');
  expect((await desk.sessions.list()).items).toEqual([]);
  expect(await desk.linked()).toEqual(['local/far@attic']);
});
