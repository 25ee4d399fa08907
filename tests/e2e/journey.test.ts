import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { SessionView } from '../../src-main/api/views.ts';
import { scriptedAgentCommand } from '../support/agents/index.ts';
import { startDesktopSession } from '../support/desktop-session.ts';
import { launchApp, temporaryHome, type LaunchedApp } from '../support/desktop.ts';
import { DialIn } from '../support/dial-in.ts';

async function createKey({ page }: LaunchedApp, name: string) {
  await page.getByRole('link', { name: 'Keys' }).click();
  await page.getByRole('button', { name: 'New key' }).click();
  await page.getByLabel('Name', { exact: true }).fill(name);
  await page.getByRole('button', { name: 'Create key' }).click();
  const shown = page.getByRole('group', { name: 'Key', exact: true });
  const key = await shown.locator('code').innerText();
  await shown.getByRole('button', { name: 'Copy' }).click();
  await shown.getByRole('button', { name: 'Copied' }).waitFor();
  await page.getByRole('button', { name: 'Done' }).click();
  return { key, name, namespace: 'local', type: 'primary' };
}

test('a dial-in agent delegates, and the person pauses, steps and cancels from the tray', async () => {
  using home = temporaryHome();
  const cwd = join(home.scratch, 'project');
  mkdirSync(cwd, { recursive: true });
  const agents = [{ name: 'coder', command: scriptedAgentCommand, cwd, approval: 'full' }];
  await using flotilla = await launchApp({ home, agents });
  const { tray, page } = flotilla;
  const session = async () => (await flotilla.api<{ items: SessionView[] }>('/sessions')).items[0];
  const heldCall = async () => (await session())?.held[0]?.call.title;
  expect(await tray.icon()).toBe('tray-idle');

  using lead = await DialIn.register(flotilla.url, await createKey(flotilla, 'lead'));
  const prompt = ['think-until go', 'write one 1', 'write two 2', 'write three 3'].join('\n');
  expect(await lead.delegate('coder', { prompt })).toHaveProperty('result');
  await expect.poll(session).toMatchObject({ state: 'running' });
  await expect.poll(tray.icon).toBe('tray-working');

  await tray.choose('coder (running)', 'Pause');
  await expect.poll(session).toMatchObject({ state: 'pausing' });
  writeFileSync(join(cwd, 'go'), '');
  await expect.poll(heldCall).toBe('Write one');
  await expect.poll(tray.icon).toBe('tray-paused');
  expect(readdirSync(cwd)).toEqual(['go']);

  await tray.choose('coder (paused)', 'Step');
  await expect.poll(heldCall).toBe('Write two');
  expect(readdirSync(cwd)).toEqual(['go', 'one']);
  expect(readFileSync(join(cwd, 'one'), 'utf8')).toBe('1');

  await tray.choose('coder (paused)', 'Show');
  await page.waitForURL(`**/*#/sessions/${(await session())!.id}`);

  await tray.choose('coder (paused)', 'Cancel');
  expect(await lead.next('cp/delegate_result')).toMatchObject({ status: 'cancelled' });
  await expect.poll(session).toMatchObject({ state: 'cancelled' });
  await expect.poll(tray.icon).toBe('tray-idle');
  expect(readdirSync(cwd)).toEqual(['go', 'one']);
});

test('a key is in the keychain, in no file, and works after a restart', async () => {
  await using desktop = await startDesktopSession();
  using home = temporaryHome();
  await using first = await launchApp({ desktop, home });
  const credentials = await createKey(first, 'lead');
  expect(await first.app.evaluate(({ clipboard }) => clipboard.readText())).toBe(credentials.key);
  await first.tray.choose('Quit');
  await expect.poll(first.exitCode).toBe(0);

  const search = ['search', '--all', 'xdg:schema', 'org.freedesktop.Secret.Generic'];
  const stored = execFileSync('secret-tool', search, { env: desktop.env, stdio: 'pipe' });
  expect(stored.toString()).toContain(credentials.key);
  const leaks = readdirSync(home.root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((file) => join(file.parentPath, file.name))
    .filter((file) => readFileSync(file).includes(credentials.key));
  expect(leaks).toEqual([]);

  await using second = await launchApp({ desktop, home });
  using lead = await DialIn.register(second.url, credentials);
  expect(await lead.call('cp/list_agents')).toHaveProperty('result');
});

test('Pause all holds new sessions until Resume all, and an approval shows in the tray', async () => {
  await using flotilla = await launchApp({
    agents: [{ name: 'coder', command: scriptedAgentCommand }],
  });
  const { tray } = flotilla;
  await tray.choose('Pause all');
  await expect.poll(tray.icon).toBe('tray-paused');

  const request = { agent: 'coder', prompt: 'write one 1' };
  const { id } = await flotilla.api<SessionView>('/sessions', request);
  const session = () => flotilla.api<SessionView>(`/sessions/${id}`);
  await expect.poll(tray.icon).toBe('tray-needs-you');
  expect(await session()).toMatchObject({ pauseRequested: true });

  expect(JSON.stringify(await tray.menu())).toContain('coder (needs you): write one 1');

  await tray.choose('Resume all');
  await expect.poll(session).toMatchObject({ state: 'waiting', pauseRequested: false, calls: 0 });
});

test('work between dial-in agents changes the icon and leaves the menu alone', async () => {
  await using flotilla = await launchApp();
  const { tray } = flotilla;
  const identity = { name: 'echo', namespace: 'local', type: 'worker' };
  const { key } = await flotilla.api<{ key: string }>('/keys', identity);
  using _worker = await DialIn.register(flotilla.url, { ...identity, key });

  await flotilla.api('/delegations', { target: { name: 'echo' }, prompt: 'hello' });
  await expect.poll(tray.icon).toBe('tray-working');
  expect(await tray.menusBuilt()).toBe(1);
});
