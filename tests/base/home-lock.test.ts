import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { lockHome } from '../../src-main/base/home-lock.ts';
import { homeAt } from '../../src-main/base/home.ts';
import { temporaryFolder } from '../support/folder.ts';
import { startScript } from '../support/stores.ts';

test('makes a private home, and holds it until disposed of', async () => {
  const home = homeAt(join(await temporaryFolder(), 'new', 'home'));
  const lock = lockHome(home);
  expect(statSync(home.root).mode & 0o777).toBe(0o700);
  expect(() => lockHome(home)).toThrow(/Another Flotilla .* FLOTILLA_HOME/);
  lock[Symbol.dispose]();
  lockHome(home)[Symbol.dispose]();
});

test('a second process touches nothing, and SIGKILL frees the lock though a child lives on', async () => {
  const home = homeAt(await temporaryFolder());
  const holder = startScript(new URL('lock-holder.ts', import.meta.url), [home.root]);
  const orphan = Number(await holder.nextLine());
  onTestFinished(() => void process.kill(orphan));
  const state = () => readdirSync(home.root).map((f) => [f, statSync(join(home.root, f)).ctimeMs]);
  const before = state();

  expect(() => lockHome(home)).toThrow(expect.objectContaining({ kind: 'conflict' }));
  expect(state()).toEqual(before);
  await holder.kill();
  lockHome(home)[Symbol.dispose]();
});
