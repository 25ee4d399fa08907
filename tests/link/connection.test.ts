import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { createServer } from 'node:tls';
import { nkeys } from '@nats-io/transport-node';
import { expect, onTestFinished, test } from 'vitest';
import { startTestFleet } from '../support/fleet.ts';
import { temporaryFolder } from '../support/folder.ts';
import { answer, identity, soon, startMachine } from './machines.ts';
import { startNats } from './network.ts';

const failsWith = (words: string) => ({
  ok: false,
  error: expect.stringContaining(words) as string,
});

async function tester(secrets: Record<string, string> = {}) {
  const fleet = await startTestFleet();
  for (const [name, value] of Object.entries(secrets))
    await fleet.operator.secrets.set({ name, value });
  return async (entry: object) =>
    (await fleet.rest('POST', '/links/test', { name: 'home', machine: 'laptop', ...entry })).body;
}

type KeyPair = ReturnType<typeof nkeys.createUser>;

function jwt(issuer: KeyPair, subject: KeyPair, nats: object) {
  const part = (data: object) => Buffer.from(JSON.stringify(data)).toString('base64url');
  const claims = {
    iss: issuer.getPublicKey(),
    sub: subject.getPublicKey(),
    nats: { version: 2, ...nats },
  };
  const signed = `${part({ typ: 'JWT', alg: 'ed25519-nkey' })}.${part(claims)}`;
  return `${signed}.${Buffer.from(issuer.sign(Buffer.from(signed))).toString('base64url')}`;
}

test('each kind of credential comes from the keychain, and a wrong one is named', async () => {
  const [operator, account, user] = [
    nkeys.createOperator(),
    nkeys.createAccount(),
    nkeys.createUser(),
  ];
  const unlimited = { subs: -1, data: -1, payload: -1 };
  const seed = Buffer.from(user.getSeed()).toString();
  const block = (name: string, text: string) =>
    `-----BEGIN ${name}-----\r\n${text}\r\n------END ${name}------`;
  const creds = [
    block('NATS USER JWT', jwt(account, user, { type: 'user', ...unlimited })),
    block('USER NKEY SEED', seed),
  ].join('\r\n\r\n');
  const accountJwt = jwt(operator, account, {
    type: 'account',
    limits: { ...unlimited, conn: -1 },
  });
  const [byToken, byUser, byCreds, attempt] = await Promise.all([
    startNats('authorization { timeout: 20, token: open-sesame }'),
    startNats(
      `authorization { timeout: 20, users: [{ user: ann, password: open-sesame }, { nkey: ${user.getPublicKey()} }] }`,
    ),
    startNats(
      `authorization { timeout: 20 }\noperator: "${jwt(operator, operator, { type: 'operator' })}"\nresolver: MEMORY\nresolver_preload: { ${account.getPublicKey()}: "${accountJwt}" }`,
    ),
    tester({ right: 'open-sesame\n', wrong: 'open-barley', seed, creds }),
  ]);
  const results = await Promise.all([
    attempt({ url: byToken.url, auth: { token: '${secret:right}' } }),
    attempt({ url: byUser.url, auth: { user: 'ann', password: '${secret:right}' } }),
    attempt({ url: byUser.url, auth: { nkey: '${secret:seed}' } }),
    attempt({ url: byCreds.url, auth: { creds: '${secret:creds}' } }),
    attempt({ url: byToken.url, auth: { token: '${secret:wrong}' } }),
    attempt({ url: byToken.url, auth: { token: '${secret:absent}' } }),
    attempt({ url: byUser.url, auth: { nkey: '${secret:wrong}' } }),
    attempt({ url: byCreds.url, auth: { creds: '${secret:wrong}' } }),
  ]);
  expect(results).toMatchObject([
    ...Array<object>(4).fill({ ok: true }),
    failsWith('refused the credentials'),
    failsWith('"absent" is not set'),
    failsWith('auth.nkey'),
    failsWith('auth.creds'),
  ]);
  expect(
    JSON.stringify(await attempt({ url: byToken.url, auth: { token: 'open-barley' } })),
  ).toContain('store it in Keys');
  expect(JSON.stringify(await attempt({ url: byToken.url, machine: 'a.>' }))).toContain('machine');
});

test('TLS with a private authority and client certificates carries work unread', async () => {
  const folder = await temporaryFolder();
  const pem = (name: string) => join(folder, `${name}.pem`);
  const issue = (name: string, ...more: string[]) =>
    execFileSync(
      'openssl',
      [
        ...'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj'.split(' '),
        `/CN=${name}`,
        '-keyout',
        pem(`${name}-key`),
        '-out',
        pem(name),
        ...more,
      ],
      { stdio: 'ignore' },
    );
  issue('ca');
  issue(
    'leaf',
    '-CA',
    pem('ca'),
    '-CAkey',
    pem('ca-key'),
    '-addext',
    'subjectAltName=IP:127.0.0.1',
  );
  const secrets = { key: readFileSync(pem('leaf-key'), 'utf8').replaceAll('\n', ' ') };
  const [nats, plain, attempt] = await Promise.all([
    startNats(
      `tls { cert_file: "${pem('leaf')}", key_file: "${pem('leaf-key')}", ca_file: "${pem('ca')}", verify: true, timeout: 20 }`,
    ),
    startNats(),
    tester(secrets),
  ]);
  const tls = { ca: pem('ca'), cert: pem('leaf'), key: '${secret:key}' };
  expect(await attempt({ url: nats.url })).toMatchObject(failsWith('Check tls'));
  expect(await attempt({ url: nats.url, tls: { ca: pem('ca') } })).toMatchObject({ ok: false });
  expect(await attempt({ url: nats.url, tls: { ca: pem('absent') } })).toMatchObject(
    failsWith('tls.ca'),
  );
  expect(await attempt({ url: `tls://127.0.0.1:${plain.port}` })).toMatchObject(
    failsWith('does not offer TLS'),
  );
  expect(await attempt({ url: `NATS://LocalHost:${plain.port}` })).toMatchObject({ ok: true });
  // This spelling of the same server does not count as loopback.
  const away = `nats://127.1:${plain.port}`;
  expect(await attempt({ url: away })).toMatchObject(failsWith('or set allowPlaintext'));
  expect(await attempt({ url: away, allowPlaintext: true })).toMatchObject({ ok: true });

  // The tests' server is too old for handshake_first, but looks the same from behind this proxy.
  let inner = await startNats('tls {}\nallow_non_tls: true');
  const proxy = createServer(
    { cert: readFileSync(pem('leaf')), key: readFileSync(pem('leaf-key')) },
    (near) => pipeline(near, connect(inner.port, '127.0.0.1'), near, () => undefined),
  );
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  const url = `tls://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  const first = { ca: pem('ca'), handshakeFirst: true };
  expect(await attempt({ url, tls: first })).toMatchObject({ ok: true });
  inner = plain;
  expect(await attempt({ url, tls: first })).toMatchObject(failsWith('allow_non_tls'));

  const WORKER = identity('worker', 'worker');
  const [laptop, desk] = await Promise.all([
    startMachine(nats, 'laptop', { secrets, link: { tls } }),
    startMachine(nats, 'desk', { secrets, link: { tls }, identities: [WORKER] }),
  ]);
  const worker = await desk.dialIn(WORKER);
  const work = await laptop.give('worker@desk', 'In confidence');
  await answer(worker, (await worker.next('cp/delegate')) as object, 'Kept');
  expect(await laptop.outcomeOf(work)).toMatchObject({ result: 'Kept' });
  expect(laptop.cable.carried()).not.toContain('In confidence');
  await soon(() => attempt({ url: nats.url, tls, machine: 'attic' })).toMatchObject({
    facts: expect.arrayContaining([{ label: 'Other machines', value: 'desk, laptop' }]) as unknown,
    groups: [{ items: [{ id: 'local/worker@desk' }] }],
  });
});

test('a refused subject fails Test, and the link recovers once it is allowed', async () => {
  const denying = (action: string, subject: string) =>
    `authorization { timeout: 20, users: [{ user: ann, permissions: { ${action}: { deny: "flotilla.v1.${subject}.>" } } }] }\nno_auth_user: ann`;
  const [deaf, mute, attempt] = await Promise.all([
    startNats(denying('subscribe', 'reply')),
    startNats(denying('publish', 'presence')),
    tester(),
  ]);
  expect(await attempt({ url: deaf.url })).toMatchObject(failsWith('flotilla.v1.reply.laptop'));
  expect(await attempt({ url: mute.url })).toMatchObject(failsWith('flotilla.v1.presence.laptop'));

  const laptop = await startMachine(deaf, 'laptop', { link: { leaseSecs: 1 } });
  await soon(laptop.status).toMatchObject({
    lastError: expect.stringContaining('Permissions Violation') as string,
  });
  deaf.reload(denying('subscribe', 'other'));
  await soon(laptop.status).not.toHaveProperty('lastError');
});
