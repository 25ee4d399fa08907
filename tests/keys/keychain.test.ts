import { readdirSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startKeychain } from '../support/keychain.ts';
import { temporaryFolder } from '../support/folder.ts';
import { startScript } from '../support/stores.ts';
import type { Command } from './key-holder.ts';

function launch(home: string, env?: NodeJS.ProcessEnv) {
  const holder = startScript(new URL('key-holder.ts', import.meta.url), [home], env);
  const ask = async (...request: [Command, ...string[]]) => {
    holder.child.stdin.write(`${JSON.stringify(request)}\n`);
    const reply = JSON.parse(await holder.nextLine()) as { value: string; error?: string };
    if (reply.error) throw new Error(reply.error);
    return reply.value;
  };
  return Object.assign(ask, holder);
}

async function withStoredKey() {
  const keyring = await startKeychain();
  onTestFinished(() => keyring[Symbol.asyncDispose]());
  const home = await temporaryFolder();
  const ask = launch(home, keyring.env);
  return { keyring, home, ask, key: await ask('create', 'old') };
}

test('with no keychain, it says so and keeps keys in memory only', async () => {
  const home = await temporaryFolder();
  const ask = launch(home);
  expect(JSON.stringify(await ask('status'))).toMatch(/"available":false.*cannot be used/);
  const key = await ask('create', 'a');
  expect(await ask('whose', key)).toBe('a');
  expect(await launch(home)('whose', key)).toBeUndefined();
  expect(readdirSync(home)).toEqual([]);
});

describe.runIf(process.platform === 'linux')('with gnome-keyring', () => {
  test('keys and secrets outlast a restart, for their own home alone', async () => {
    const { keyring, home, ask, key } = await withStoredKey();
    await ask('set', 'token', 'pässwörd\n2');
    expect(await keyring.lookup('identity:local/old')).toContain(key);
    expect(await keyring.lookup('secret:token')).toBe('pässwörd\n2');
    expect(readdirSync(home)).toEqual([]);

    const again = launch(home, keyring.env);
    expect(await again('whose', key)).toBe('old');
    expect(await again('expand', '${secret:token}')).toBe('pässwörd\n2');
    expect(await again('mask', `${key} pässwörd\n2`)).toBe('[secret] [secret]');
    expect(await launch(await temporaryFolder(), keyring.env)('whose', key)).toBeUndefined();

    const rotated = await again('rotate', 'old');
    expect(await keyring.lookup('identity:local/old')).toContain(rotated);
    await again('revoke', 'old');
    expect(await keyring.lookup('identity:local/old')).toBeUndefined();
  });

  test('one that answers late is taken up then, and no key is lost', async () => {
    const { keyring, home, key } = await withStoredKey();
    keyring.signal('SIGSTOP');
    const ask = launch(home, keyring.env);
    expect(await ask('status')).toMatchObject({ available: false });
    const meanwhile = await ask('create', 'new');
    keyring.signal('SIGCONT');

    await expect.poll(() => ask('status')).toEqual({ available: true });
    expect([await ask('whose', key), await ask('whose', meanwhile)]).toEqual(['old', 'new']);
    expect(await keyring.lookup('identity:local/new')).toContain(meanwhile);
  });

  test('one that never answers does not keep Flotilla from quitting', async () => {
    const { keyring, home } = await withStoredKey();
    keyring.signal('SIGSTOP');
    const ask = launch(home, keyring.env);
    ask.child.stdin.end();
    expect(await ask.exited).toEqual([0, null]);
  });

  test('a locked one is reported, and never taken for an empty one', async () => {
    const { keyring, home, ask, key } = await withStoredKey();
    await keyring.lock();
    expect(await launch(home, keyring.env)('status')).toMatchObject({ available: false });

    await expect(ask('rotate', 'old')).rejects.toThrow('Not saved');
    expect(await ask('whose', key)).toBe('old');
    await expect(ask('revoke', 'old')).rejects.toThrow('only until Flotilla restarts');
    expect(await ask('whose', key)).toBeUndefined();
  });
});
