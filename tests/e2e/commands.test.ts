import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import type { SessionView, Status } from '../../src-main/api/views.ts';
import { scriptedAgentCommand } from '../support/agents/index.ts';
import { launchApp, type LaunchedApp } from '../support/desktop.ts';
import { expectText, screenOf } from './screen.ts';

let app: LaunchedApp;
const { button, dialog, expectState, expectAccessible } = screenOf(() => app.page);
const press = (keys: string) => app.page.keyboard.press(keys);
const pausedAll = async () => (await app.api<Status>('/status')).pausedAll;

beforeAll(async () => {
  app = await launchApp({
    agents: [{ name: 'coder', approval: 'full', command: scriptedAgentCommand }],
  });
  await app.page.locator('[aria-keyshortcuts="Control+K"]').waitFor();
});
afterAll(() => app[Symbol.asyncDispose]());
afterEach(() => app.api('/cancel-all', {}));

async function fromPalette(words: string) {
  await press('Control+k');
  await dialog().getByRole('combobox').fill(words);
  // Which commands are on offer follows the fleet's state, a moment later.
  await dialog().getByRole('option', { name: words }).first().waitFor();
  await press('Enter');
}

test('the digits follow the sidebar', async () => {
  const links = app.page.getByRole('navigation', { name: 'Screens' }).getByRole('link');
  for (const [index, link] of (await links.all()).entries()) {
    await press(`Control+${index + 1}`);
    await expect.poll(() => link.getAttribute('aria-current')).toBe('page');
  }
});

test('the palette, the menu and a key each step once, and only the session on screen', async () => {
  const prompt = ['a', 'b', 'c', 'd'].map((name) => `write ${name} 1`).join('\n');
  const { id } = await app.api<SessionView>('/sessions', { agent: 'coder', prompt, paused: true });
  const stepItem = (click = false) =>
    app.app.evaluate(({ Menu }, click) => {
      const item = Menu.getApplicationMenu()?.getMenuItemById('step');
      if (click) (item?.click as () => void)();
      return item?.enabled;
    }, click);
  const expectHeld = async (name: string) => {
    await expect
      .poll(async () => (await app.api<SessionView>(`/sessions/${id}`)).held[0]?.call.paths[0])
      .toMatch(new RegExp(`/${name}$`));
    await app.page.locator('figcaption', { hasText: new RegExp(`^\\s*${name}\\s`) }).waitFor();
    await expect.poll(() => stepItem()).toBe(true);
  };
  expect(await stepItem()).toBe(false);
  await press('Control+k');
  await dialog().getByRole('option', { name: 'coder: write a' }).click();
  await expectHeld('a');

  await press('Control+k');
  await press('F10');
  await expectAccessible();
  await dialog().getByRole('combobox').fill('(no such');
  await expectText(dialog(), 'Nothing matches.');
  await press('Escape');
  await app.page
    .locator('dialog')
    .getByRole('combobox', { includeHidden: true })
    .waitFor({ state: 'detached' });
  await expectHeld('a');

  await fromPalette('STEP');
  await expectHeld('b');
  await stepItem(true);
  await expectHeld('c');
  await app.desktop.xdotool(
    'windowfocus',
    '--sync',
    await app.desktop.findWindow('--name', '^Flotilla$'),
    'key',
    'F10',
  );
  await expectHeld('d');
  await press('F5');
  await expectState('Completed');
});

test('Pause all works from another program, and a second app says that the keys are taken', async () => {
  await using second = await launchApp({ desktop: app.desktop });
  await expectText(second.page.getByRole('main'), 'another program has taken those keys');
  await app.desktop.xdotool('windowfocus', await app.desktop.findWindow('--class', 'trayer'));
  await app.desktop.xdotool('key', 'ctrl+alt+shift+p');
  await expect.poll(pausedAll).toBe(true);
  await fromPalette('resume all');
  await expect.poll(pausedAll).toBe(false);
});

test('both options start off, and take effect', async () => {
  const entry = join(
    await app.app.evaluate(({ app }) => app.getPath('appData')),
    'autostart',
    'flotilla.desktop',
  );
  const awake = () =>
    app.app.evaluate(({ powerSaveBlocker }) => [0, 1].some((id) => powerSaveBlocker.isStarted(id)));
  const { id } = await app.api<SessionView>('/sessions', {
    agent: 'coder',
    prompt: 'think-until never',
  });
  await fromPalette('options');
  expect([existsSync(entry), await awake()]).toEqual([false, false]);

  await dialog().getByLabel('Stay awake').check();
  await expect.poll(awake).toBe(true);
  await app.api(`/sessions/${id}/cancel`, {});
  await expect.poll(awake).toBe(false);

  await dialog().getByLabel('Start at login').check();
  await expect
    .poll(() => existsSync(entry) && readFileSync(entry, 'utf8'))
    .toContain(`"FLOTILLA_HOME=${app.home.root}"`);
  await expectAccessible();
  await dialog().getByLabel('Start at login').uncheck();
  await expect.poll(() => existsSync(entry)).toBe(false);
  await button('Done').click();
});
