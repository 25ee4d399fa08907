import { execFile, spawn as spawnProcess } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import type { SessionView } from '../../src-main/api/views.ts';
import { spawn } from '../sessions/family.ts';
import { scriptedAgentCommand } from '../support/agents/index.ts';
import { end, startDesktopSession } from '../support/desktop-session.ts';
import { launchApp } from '../support/desktop.ts';
import { expectText, screenOf } from './screen.ts';

const coder = { name: 'coder', command: scriptedAgentCommand };

test('an item that the window does not show is announced, and a click or the tray opens it', async () => {
  await using desktop = await startDesktopSession();
  const env = { ...desktop.env, PATH: process.env.PATH };
  await using owned = new AsyncDisposableStack();
  owned.adopt(spawnProcess('dunst', { env, stdio: 'ignore' }), end);
  const dunstctl = async (...args: string[]) =>
    (await promisify(execFile)('dunstctl', args, { env })).stdout.trim();
  const displayed = () => dunstctl('count', 'displayed');
  await expect.poll(displayed).toBe('0');

  await using flotilla = await launchApp({ desktop, agents: [coder] });
  const { page, tray } = flotilla;
  const { button, open } = screenOf(() => page);
  const ask = (command: string) =>
    flotilla.api('/sessions', { agent: 'coder', prompt: `shell ${command}\nthink-until never` });
  const sought = page.locator('article:focus');

  await open('Inbox');
  await desktop.xdotool('windowfocus', '--sync', await desktop.findWindow('--name', '^Flotilla$'));
  await ask('touch seen');
  await expect.poll(async () => JSON.stringify(await tray.menu())).toContain('asks: touch seen');
  await open('Lobby');
  await ask('touch unseen');
  await expect.poll(displayed).toBe('1');
  await dunstctl('action');
  await expectText(sought, 'touch unseen');
  await button('Deny', sought).click();
  await expect.poll(displayed).toBe('0');

  await open('Lobby');
  await expect
    .poll(async () => JSON.stringify(await tray.menu()))
    .not.toContain('asks: touch unseen');
  await tray.choose('coder asks: touch seen');
  await expectText(sought, 'touch seen');

  await flotilla.api('/sessions', { agent: 'coder', prompt: 'say All green' });
  await expect.poll(displayed).toBe('1');
  await dunstctl('action');
  await expectText(page.getByRole('region', { name: 'Transcript' }), 'All green');
});

test('the tray cancels a tree, and cancels all when that is confirmed', async () => {
  await using flotilla = await launchApp({ agents: [coder] });
  const { tray, desktop } = flotilla;
  const states = async () =>
    (await flotilla.api<{ items: SessionView[] }>('/sessions')).items.map(({ state }) => state);
  await flotilla.api('/sessions', { agent: 'coder', prompt: 'think-until never' });
  await flotilla.api('/sessions', { agent: 'coder', prompt: spawn('coder', 'think-until never') });
  await expect.poll(states).toEqual(['running', 'running', 'running']);

  await tray.choose('coder +1', 'Cancel tree');
  await expect.poll(states).toEqual(['cancelled', 'cancelled', 'running']);
  await expect.poll(async () => JSON.stringify(await tray.menu())).not.toContain('spawn_agent');
  await tray.choose('Cancel all');
  await desktop.answerDialog('Cancel all work', 'Tab', 'Return');
  await expect.poll(states).toEqual(['cancelled', 'cancelled', 'cancelled']);
});
