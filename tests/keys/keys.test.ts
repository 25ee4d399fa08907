import { describe, expect, test } from 'vitest';
import { homeAt } from '../../src-main/base/home.ts';
import { Identities } from '../../src-main/keys/identities.ts';
import { Keychain } from '../../src-main/keys/keychain.ts';
import { Secrets } from '../../src-main/keys/secrets.ts';
import { temporaryFolder } from '../support/folder.ts';
import { baseParts } from '../support/stores.ts';

const boss = { namespace: 'local', name: 'boss', type: 'primary' } as const;

async function open() {
  const parts = { ...baseParts(), keychain: await Keychain.open(homeAt(await temporaryFolder())) };
  const revoked: unknown[] = [];
  parts.bus.on('identity.revoked', (identity) => revoked.push(identity));
  return { ...parts, revoked, identities: Identities.open(parts), secrets: Secrets.open(parts) };
}

describe('identities', () => {
  test('a key works until it is rotated or revoked, and is never listed', async () => {
    const { identities, revoked } = await open();
    const first = await identities.create(boss);
    expect(identities.authenticate(first)).toEqual(boss);
    expect(identities.list()).toMatchObject([{ ...boss, source: 'keychain' }]);
    expect(JSON.stringify(identities.list())).not.toContain(first);

    const second = await identities.rotate('local', 'boss');
    expect([first, second].map((key) => identities.authenticate(key))).toEqual([undefined, boss]);
    await identities.revoke('local', 'boss');
    expect(identities.authenticate(second)).toBeUndefined();
    expect(revoked).toEqual([boss, boss]);
  });

  test('a rotation that races a revocation does not bring the identity back', async () => {
    const { identities } = await open();
    await identities.create(boss);
    await Promise.allSettled([
      identities.rotate('local', 'boss'),
      identities.revoke('local', 'boss'),
      identities.rotate('local', 'boss'),
    ]);
    expect(identities.list()).toEqual([]);
  });

  test('refuses a bad name, a second creation and an unknown identity', async () => {
    const { identities } = await open();
    await expect(identities.create({ ...boss, name: 'a/b' })).rejects.toThrow('name: use');
    const race = await Promise.allSettled([identities.create(boss), identities.create(boss)]);
    expect(race).toMatchObject([{ status: 'fulfilled' }, { reason: { kind: 'conflict' } }]);
    await expect(identities.revoke('local', 'x')).rejects.toMatchObject({ kind: 'not-found' });
  });

  test('a reload of cp.toml revokes exactly those whose key or type changed or went', async () => {
    const { identities, revoked, mask } = await open();
    const as = (name: string, changes = {}) => ({ ...boss, name, key: `key-${name}`, ...changes });
    identities.configure(['same', 'rekeyed', 'retyped', 'gone'].map((name) => as(name)));
    identities.configure([
      as('same', { capacityCap: 2 }),
      as('rekeyed', { key: 'another' }),
      as('retyped', { type: 'worker' }),
    ]);
    expect(revoked).toEqual(['rekeyed', 'retyped', 'gone'].map((name) => ({ ...boss, name })));
    expect(identities.authenticate('key-same')?.capacityCap).toBe(2);
    expect(mask.text('another key-gone')).toBe('[secret] [secret]');
    await expect(identities.rotate('local', 'same')).rejects.toThrow('cp.toml');
  });
});

describe('secrets', () => {
  test('expand in one pass', async () => {
    const { secrets } = await open();
    await secrets.set('a', '${B} $&');
    const expanded = secrets.expand('${secret:a}|${B}|${EMPTY}|$B|${', {
      B: '${secret:a}',
      EMPTY: '',
    });
    expect(expanded).toBe('${B} $&|${secret:a}||$B|${');
  });

  test('a missing one says what to do', async () => {
    const { secrets } = await open();
    await secrets.set('a', 'value');
    await secrets.remove('a');
    expect(secrets.names()).toEqual([]);
    expect(() => secrets.expand('${secret:a}', {})).toThrow('Add it on the Keys screen');
    expect(() => secrets.expand('${constructor}', {})).toThrow('constructor is not set');
  });

  test.each([
    ['a}', 'value', 'name: use'],
    ['a', ' ', 'empty'],
    ['a', 'x\0y', 'NUL'],
    ['a', 'x'.repeat(20_000), '16384 bytes'],
  ])('bad input %# is refused', async (name, value, cause) => {
    await expect((await open()).secrets.set(name, value)).rejects.toThrow(cause);
  });
});
