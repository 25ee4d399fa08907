import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { SessionView } from '../../src-main/api/views.ts';
import { scriptedAgentCommand } from '../support/agents/index.ts';
import { familyOf, survivors } from '../support/desktop-processes.ts';
import { end, PATIENCE, startDesktopSession } from '../support/desktop-session.ts';
import { APP_FOLDER, launchApp, temporaryHome, type LaunchedApp } from '../support/desktop.ts';

const agents = [{ name: 'coder', command: scriptedAgentCommand, approval: 'full' }];

/** Runs the `flotilla` command as a user does. */
function flotillaCommand(env: NodeJS.ProcessEnv, ...args: string[]) {
  const child = spawn(process.execPath, [join(APP_FOLDER, 'bin/flotilla.js'), ...args], { env });
  onTestFinished(() => end(child));
  const ended = Promise.all([once(child, 'exit'), text(child.stderr)]);
  return { child, ended: ended.then(([, stderr]) => ({ code: child.exitCode, stderr })) };
}

/** Starts an agent that ignores cancel, with a child outside its group. Returns every pid. */
async function startStubbornWork(flotilla: LaunchedApp) {
  const pidFile = join(flotilla.home.root, 'stray.pid');
  const prompt = `shell setsid sleep 600 & echo $! > ${pidFile}\nhang`;
  await flotilla.api<SessionView>('/sessions', { agent: 'coder', prompt });
  const stray = await vi.waitUntil(
    () => existsSync(pidFile) && Number(readFileSync(pidFile)),
    PATIENCE,
  );
  return [stray, ...familyOf(flotilla.app.process().pid!)];
}

test('the fleet outlives its window, and a second launch brings the window back', async () => {
  await using flotilla = await launchApp();
  const { app, desktop } = flotilla;
  await desktop.xdotool(
    'windowsize',
    await desktop.findWindow('--name', '^Flotilla$'),
    '900',
    '600',
  );
  await flotilla.page.waitForFunction(() => outerWidth === 900);
  await app.evaluate(({ BrowserWindow }) => {
    BrowserWindow.getAllWindows()[0]?.close();
  });
  await expect.poll(() => desktop.windows('--name', '^Flotilla$')).toEqual([]);
  expect((await fetch(`${flotilla.url}/health`)).ok).toBe(true);

  const reopened = app.waitForEvent('window');
  const second = await flotillaCommand(flotilla.env).ended;
  expect(second).toEqual({ code: 0, stderr: expect.stringContaining('already running') });
  const page = await reopened;
  await page.getByRole('link', { name: 'Keys' }).waitFor();
  expect(await page.evaluate(() => [outerWidth, outerHeight])).toEqual([900, 600]);
});

test('quitting with live work asks first, and then leaves no process', async () => {
  await using flotilla = await launchApp({ agents });
  const { tray, desktop } = flotilla;
  const processes = await startStubbornWork(flotilla);
  await expect.poll(async () => JSON.stringify(await tray.menu())).toContain('coder (running)');

  await tray.choose('Quit');
  await desktop.answerDialog('Quit Flotilla', 'Return');
  expect(await flotilla.api('/status')).toMatchObject({ liveWork: 1 });

  await tray.choose('Quit');
  await desktop.answerDialog('Quit Flotilla', 'Tab', 'Return');
  await expect.poll(flotilla.exitCode).toBe(0);
  await expect.poll(() => survivors(processes)).toEqual([]);
});

test('a stop signal quits without asking, and leaves no process', async () => {
  await using flotilla = await launchApp({ agents });
  const processes = await startStubbornWork(flotilla);
  flotilla.app.process().kill('SIGTERM');
  await expect.poll(flotilla.exitCode).toBe(0);
  await expect.poll(() => survivors(processes)).toEqual([]);
});

test('when the port is taken the window offers another, remembered with its size', async () => {
  await using squatter = createServer().listen(0, '127.0.0.1');
  await once(squatter, 'listening');
  const taken = (squatter.address() as AddressInfo).port;
  await using desktop = await startDesktopSession();
  using home = temporaryHome();
  mkdirSync(home.workspace);
  writeFileSync(home.settingsFile, `listen = "127.0.0.1:${taken}"`);

  await using first = await launchApp({ desktop, home, args: [] });
  await first.page.getByText(String(taken)).first().waitFor();
  const offer = first.page.getByRole('button', { name: 'Use port' });
  const offered = Number(/\d+/.exec(await offer.innerText()));
  await offer.click();
  await offer.waitFor({ state: 'detached' });
  expect((await fetch(`http://127.0.0.1:${offered}/health`)).ok).toBe(true);
  await first.app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0]!.setSize(900, 600),
  );
  await expect.poll(() => first.page.evaluate('outerWidth')).toBe(900);
  await first.tray.choose('Quit');
  await expect.poll(first.exitCode).toBe(0);

  await using second = await launchApp({ desktop, home, args: [] });
  expect(second.port).toBe(offered);
  await expect.poll(() => second.page.evaluate('outerWidth')).toBe(900);
});

test('a home that `serve` holds is refused in a dialog, and its fleet runs on', async () => {
  await using desktop = await startDesktopSession();
  using home = temporaryHome();
  const env = { ...desktop.env, FLOTILLA_HOME: home.root };
  const server = flotillaCommand(env, 'serve', '--port', '0');
  await once(server.child.stdout, 'data');
  const admin = readFileSync(home.adminFile, 'utf8');

  const app = flotillaCommand(env, '--port', '0');
  await desktop.answerDialog('Flotilla cannot run', 'Return');
  expect(await app.ended).toEqual({ code: 1, stderr: expect.stringContaining(home.root) });

  expect(readFileSync(home.adminFile, 'utf8')).toBe(admin);
  server.child.kill('SIGTERM');
  expect(await server.ended).toMatchObject({ code: 0 });
});

test('invalid settings and an unusable home are each named in a dialog', async () => {
  await using desktop = await startDesktopSession();
  using home = temporaryHome();
  mkdirSync(home.workspace);
  writeFileSync(home.settingsFile, 'listen = ');

  const insideAFile = join(home.settingsFile, 'home');
  for (const [folder, cause] of [
    [home.root, 'cp.toml'],
    [insideAFile, 'not a directory'],
  ] as const) {
    const app = flotillaCommand({ ...desktop.env, FLOTILLA_HOME: folder }, '--port', '0');
    await desktop.answerDialog('Flotilla cannot run', 'Return');
    expect(await app.ended).toEqual({ code: 1, stderr: expect.stringContaining(cause) });
  }
  expect(readFileSync(home.settingsFile, 'utf8')).toBe('listen = ');
});

test('with no display, the command names the way to run without one', async () => {
  const { code, stderr } = await flotillaCommand(process.env).ended;
  expect(code).toBe(1);
  expect(stderr).toContain('flotilla serve');
});
