import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { command, entryFields, environment, trustFields } from '../../src-main/base/fields.ts';
import { Keychain } from '../../src-main/keys/keychain.ts';
import { Secrets } from '../../src-main/keys/secrets.ts';
import type { Kind } from '../../src-main/registry/kind.ts';
import { Registries } from '../../src-main/registry/registries.ts';
import { registryParts } from './parts.ts';

const schema = z.strictObject({
  ...entryFields,
  ...trustFields,
  command,
  env: environment,
  note: z.string().optional(),
});

/** Its test finds its own command, filled in. */
const echoes: Kind<z.output<typeof schema>> = {
  unit: 'echoes',
  title: 'Echoes',
  noun: 'echo',
  schema,
  runs: ['command', 'env'],
  open: ({ expandFor }) => ({
    test: (entry) => {
      const facts = entry.command.map((word) => ({ label: word, value: expandFor(entry, word) }));
      return Promise.resolve({ facts, groups: [] });
    },
    statusOf: () => ({ reachability: 'unknown' }),
    [Symbol.asyncDispose]: () => Promise.resolve(),
  }),
};

const ENTRY = { name: 'a', command: ['x'], env: { A: '1', B: '2' }, grants: ['network'] };

async function open() {
  const base = await registryParts();
  const secrets = Secrets.open({ ...base, keychain: await Keychain.open(base.home) });
  const parts = { ...base, secrets, env: { COLOUR: 'red' } };
  let registries = await Registries.open([echoes], parts);
  onTestFinished(() => registries[Symbol.asyncDispose]());
  const kind = () => registries.at('echoes');
  return {
    ...base,
    kind,
    save: async (entry: object) => {
      fs.writeFileSync(join(kind().registry.folder, 'a.yaml'), JSON.stringify(entry));
      return (await kind().registry.reload())[0];
    },
    restart: async () => {
      await registries[Symbol.asyncDispose]();
      registries = await Registries.open([echoes], parts);
    },
  };
}

test('a community entry is neither in force nor tested until it is approved', async () => {
  const { kind, save, restart } = await open();
  expect(await save(ENTRY)).toMatchObject({ state: 'unapproved' });
  expect(kind().registry.entries()).toEqual([]);
  await expect(kind().test(ENTRY)).rejects.toMatchObject({ kind: 'denied' });
  await expect(kind().registry.approveSaved('a', 'stale')).rejects.toThrow('has changed');

  await kind().registry.approveSaved('a');
  await restart();
  expect(kind().registry.entries()).toMatchObject([ENTRY]);
  expect(await kind().test(ENTRY)).toMatchObject({ ok: true });
  await expect(kind().test({ ...ENTRY, name: 'b' })).rejects.toMatchObject({ kind: 'denied' });
  expect(await save({ ...ENTRY, note: 'x', env: { B: '2', A: '1' } })).toMatchObject({
    state: 'live',
  });
});

test.each([{ command: ['y'] }, { env: {} }, { grants: ['network', 'secrets'] }])(
  'approval is void for good after the change %j',
  async (change) => {
    const { kind, save } = await open();
    await kind().approve(ENTRY);
    expect(await save(ENTRY)).toMatchObject({ state: 'live' });
    expect(await save({ ...ENTRY, ...change })).toMatchObject({ state: 'unapproved' });
    expect(await save(ENTRY)).toMatchObject({ state: 'unapproved' });
  },
);

test('approving a draft leaves the saved entry in force, and deleting voids both', async () => {
  const { kind, save, bus } = await open();
  await save(ENTRY);
  await kind().approve(ENTRY);
  await kind().approve({ ...ENTRY, command: ['y'] });
  expect(kind().registry.entries()).toMatchObject([ENTRY]);
  await bus.command('command.echoes.remove', { name: 'a' });
  expect(await save(ENTRY)).toMatchObject({ state: 'unapproved' });
});

test('trusted needs no approval, and builtin is refused', async () => {
  const { save } = await open();
  expect(await save({ ...ENTRY, trust: 'Trusted' })).toMatchObject({ state: 'live' });
  expect((await save({ ...ENTRY, trust: 'builtin' }))?.error).toContain('what ships with Flotilla');
});

test('a secret or a variable needs the secrets grant', async () => {
  const { kind } = await open();
  const tried = (word: string, grants: string[]) =>
    kind().test({ name: 'a', trust: 'trusted', command: [word], grants });
  for (const word of ['${COLOUR}', '${secret:token}']) {
    const error = `a uses ${word}, but "secrets" is not in its grants.`;
    expect(await tried(word, ['network'])).toEqual({ ok: false, error });
  }
  expect(await tried('${COLOUR}', ['secrets'])).toMatchObject({ facts: [{ value: 'red' }] });
});
