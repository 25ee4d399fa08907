import {
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { FuseState, FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { describe, expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { APP_FOLDER, MENU_ENTRY } from '../../scripts/packaging/deb.ts';
import type { SessionView } from '../../src-main/api/views.ts';
import { PARTS } from '../../src-main/demo/script.ts';
import { expectText, screenOf } from '../e2e/screen.ts';
import { VENDORS } from '../real-agents/expectations.ts';
import { startDesktopSession } from '../support/desktop-session.ts';
import { DialIn } from '../support/dial-in.ts';
import { startKeychain } from '../support/keychain.ts';
import { furnish, type RealAgents } from '../support/real-agent-vendors.ts';
import { script, startScriptedModel } from '../support/scripted-model.ts';
import { output, startFlotilla, type Running } from './running.ts';
import { ADAPTERS, handOver, newcomer } from './user.ts';
import { menuCommand, pageOf, typeInTray, WITH_DEVTOOLS } from './window.ts';

/** In the tray, the only session stands just above Quit. */
const SESSION_MENU = ['End', 'Up', 'Right'];

/** The newcomer, with a project folder and with these real agents on the scripted model. */
async function userWith(agents: RealAgents = {}) {
  const model = await startScriptedModel();
  const user = newcomer();
  const project = join(user.cwd, 'project');
  for (const folder of [project, user.home.root]) mkdirSync(folder, { recursive: true });
  symlinkSync(ADAPTERS, user.home.adapters);
  furnish(user.cwd, user.home.root, model.url, agents);
  handOver(user.cwd);
  return { ...user, project, [Symbol.dispose]: model[Symbol.dispose] };
}

/** The same user at a desktop, with a keychain of their own. */
async function atDesktop(agents?: RealAgents) {
  await using owned = new AsyncDisposableStack();
  const user = owned.use(await userWith(agents));
  const desktop = owned.use(await startDesktopSession());
  const keychain = owned.use(await startKeychain({ uid: user.uid, gid: user.gid }));
  const env = { ...user.env, ...keychain.env, DISPLAY: desktop.env.DISPLAY };
  const kept = owned.move();
  return { ...user, env, desktop, [Symbol.asyncDispose]: () => kept.disposeAsync() };
}

const newestSession = (fleet: Running) =>
  fleet.api<{ items: SessionView[] }>('/sessions').then(({ items }) => items[0]);

describe('the files', () => {
  test('are all root’s, and only the sandbox’s helper is setuid', async () => {
    expect(await output(['find', APP_FOLDER, '!', '-user', 'root', '-o', '-perm', '/022'])).toBe(
      '',
    );
    const setuid = await output(['find', APP_FOLDER, '-perm', '/6000', '-printf', '%m %P\n']);
    expect(setuid).toBe('4755 chrome-sandbox');
  });

  test('include a valid menu entry and its icon', async () => {
    expect(await output(['desktop-file-validate', MENU_ENTRY])).toBe('');
    const icon = /^Icon=(.+)$/m.exec(readFileSync(MENU_ENTRY, 'utf8'))?.[1];
    expect(statSync(`/usr/share/icons/hicolor/512x512/apps/${icon}.png`).size).toBeGreaterThan(0);
  });

  test('have the fuses set', async () => {
    expect(await getCurrentFuseWire(menuCommand())).toMatchObject({
      [FuseV1Options.RunAsNode]: FuseState.ENABLE,
      [FuseV1Options.EnableNodeOptionsEnvironmentVariable]: FuseState.ENABLE,
      [FuseV1Options.EnableNodeCliInspectArguments]: FuseState.DISABLE,
      [FuseV1Options.EnableCookieEncryption]: FuseState.DISABLE,
      [FuseV1Options.EnableEmbeddedAsarIntegrityValidation]: FuseState.ENABLE,
      [FuseV1Options.OnlyLoadAppFromAsar]: FuseState.ENABLE,
      [FuseV1Options.GrantFileProtocolExtraPrivileges]: FuseState.DISABLE,
    });
  });
});

describe('with no display', () => {
  test('the command runs with no Node, and points to `flotilla serve`', async () => {
    using user = await userWith();
    await expect(output(['node', '--version'], user)).rejects.toThrow('ENOENT');
    expect(await output(['flotilla', '--version'], user)).toBe(manifest.version);
    const checkup = JSON.parse(await output(['flotilla', 'doctor', '--json'], user)) as object;
    expect(checkup).toMatchObject({ home: user.home.root, node: { path: menuCommand() } });
    await expect(output(['flotilla'], user)).rejects.toThrow('There is no display');
  });

  test.each(VENDORS)('`flotilla serve` holds each call of %s', async (preset) => {
    using user = await userWith({ coder: { preset, approval: 'full' } });
    await using fleet = await startFlotilla(['flotilla', 'serve'], user);
    const session = () => newestSession(fleet);
    const command = 'echo "[$ELECTRON_RUN_AS_NODE]" > seen';
    const prompt = script({ shell: 'ls' }, { shell: command });
    const request = { agent: 'coder', prompt, cwd: user.project, paused: true };
    const { id } = await fleet.api<SessionView>('/sessions', request);

    await expect.poll(session).toMatchObject({ state: 'paused', gate: 'every-call', calls: 0 });
    await fleet.api(`/sessions/${id}/step`, {});
    await expect.poll(session).toMatchObject({ state: 'paused', calls: 1 });
    expect(readdirSync(user.project)).toEqual([]);
    await fleet.api(`/sessions/${id}/resume`, {});
    await expect.poll(session).toMatchObject({ state: 'completed' });
    expect(readFileSync(join(user.project, 'seen'), 'utf8')).toBe('[]\n');
  });
});

describe('at a desktop', () => {
  test('Claude is started in the window, and paused, stepped and cancelled from the tray', async () => {
    await using user = await atDesktop({ claude: { preset: 'claude', approval: 'full' } });
    await using app = await startFlotilla([menuCommand(), WITH_DEVTOOLS], user);
    const page = await pageOf(app);
    const { open, button, dialog, region, expectState } = screenOf(() => page);
    const go = join(user.cwd, 'go');
    const prompt = script(
      { shell: `until [ -e ${go} ]; do sleep 0.1; done` },
      { shell: 'touch one' },
      { shell: 'touch two' },
    );
    await open('Sessions');
    await button('New session').click();
    await dialog().getByLabel('Agent').selectOption('local/claude');
    await dialog().getByLabel('Prompt').fill(prompt);
    await dialog().getByLabel('Folder').fill(user.project);
    await button('Start').click();
    await expect.poll(() => newestSession(app)).toMatchObject({ state: 'running', calls: 1 });
    await expectState('Running');

    await typeInTray(user.desktop, ...SESSION_MENU); // Pause
    await expectState('Pausing');
    writeFileSync(go, '');
    await expectText(region('Held call'), 'touch one');
    await expectState('Paused');
    expect(readdirSync(user.project)).toEqual([]);

    await typeInTray(user.desktop, ...SESSION_MENU); // Step
    await expectText(region('Held call'), 'touch two');
    await expectState('Paused');
    expect(readdirSync(user.project)).toEqual(['one']);

    await typeInTray(user.desktop, ...SESSION_MENU, 'Down', 'Down'); // Cancel
    await expectState('Cancelled');
    expect(readdirSync(user.project)).toEqual(['one']);
  });

  test.each([
    ['namespaces', []],
    ['the setuid helper', ['--disable-namespace-sandbox']],
  ])('the demo runs, in a page sandboxed with %s', async (_way, flags) => {
    await using user = await atDesktop();
    await using app = await startFlotilla([menuCommand(), WITH_DEVTOOLS, ...flags], user);
    const page = await pageOf(app);
    const { open, button, region, expectState } = screenOf(() => page);
    await open('Lobby');
    await button('Start the demo').click();
    await expectText(region('Held call'), PARTS[0]!.reads);
    await button('Step').click();
    await expectText(region('Held call'), 'New file');
    await button('Step').click();
    await expectState('Completed');

    const browser = await page.context().browser()!.newBrowserCDPSession();
    const { processInfo } = await browser.send('SystemInfo.getProcessInfo');
    const renderer = processInfo.find(({ type }) => type === 'renderer')!;
    // Two numbers: it is in a process namespace of its own.
    expect(readFileSync(`/proc/${renderer.id}/status`, 'utf8')).toMatch(/^NSpid:\s+\d+\s+\d+/m);
  });

  test('`flotilla` opens the window, and the keychain keeps a key for the next start', async () => {
    await using user = await atDesktop();
    await using first = await startFlotilla(['flotilla', 'open'], user);
    await user.desktop.findWindow('--class', '^flotilla$');
    const identity = { name: 'lead', namespace: 'local', type: 'primary' };
    const { key } = await first.api<{ key: string }>('/keys', identity);
    await typeInTray(user.desktop, 'End'); // Quit
    await expect.poll(() => first.child.exitCode).toBe(0);

    const search = ['search', '--all', 'xdg:schema', 'org.freedesktop.Secret.Generic'];
    expect(await output(['/usr/bin/secret-tool', ...search], user)).toContain(key);
    await using second = await startFlotilla(['flotilla', 'serve'], user);
    using lead = await DialIn.register(second.url, { ...identity, key });
    expect(await lead.call('cp/list_agents')).toHaveProperty('result');
  });
});
