import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { APP_FOLDER, launchApp, type LaunchedApp } from '../support/desktop.ts';

let flotilla: LaunchedApp;
beforeAll(async () => {
  flotilla = await launchApp();
  await flotilla.page.getByRole('link', { name: 'Keys' }).waitFor();
});
afterAll(() => flotilla[Symbol.asyncDispose]());

test('the page has no Node, no inline script, no network, no permission and no way out', async () => {
  const { app, page, url } = flotilla;
  const home = page.url();

  const outcome = await page.evaluate(async (health) => {
    const script = document.createElement('script');
    script.textContent = 'document.body.dataset.ran = "yes"';
    document.body.append(script);
    return {
      node: ['require', 'process'].filter((name) => name in window),
      inlineScriptRan: 'ran' in document.body.dataset,
      fetched: await fetch(health, { mode: 'no-cors' }).then(Boolean, () => false),
      notifications: await Notification.requestPermission(),
      opened: window.open(health) !== null,
    };
  }, `${url}/health`);
  expect(outcome).toEqual({
    node: [],
    inlineScriptRan: false,
    fetched: false,
    notifications: 'denied',
    opened: false,
  });

  const statuses = await app.evaluate(({ net }) =>
    Promise.all(
      ['flotilla/index.html', 'flotilla/..%2f..%2fpackage.json', 'other/index.html'].map(
        async (address) => (await net.fetch(`app://${address}`)).status,
      ),
    ),
  );
  expect(statuses).toEqual([200, 404, 404]);

  const browserWindow = await app.browserWindow(page);
  const wasStopped = await browserWindow.evaluate(
    ({ webContents }: Electron.BrowserWindow, health) =>
      new Promise((resolve) => {
        webContents.once('will-frame-navigate', (event) => {
          resolve(event.defaultPrevented);
        });
        void webContents.executeJavaScript(`location.href = ${JSON.stringify(health)}`);
      }),
    `${url}/health`,
  );
  expect(wasStopped).toBe(true);
  expect(page.url()).toBe(home);
});

test("the window keeps Electron's safe preferences", async () => {
  const browserWindow = await flotilla.app.browserWindow(flotilla.page);
  const preferences: unknown = await browserWindow.evaluate(
    ({ webContents }: { webContents: { getLastWebPreferences(): unknown } }) =>
      webContents.getLastWebPreferences(),
  );
  expect(preferences).toMatchObject({
    ...{ contextIsolation: true, sandbox: true, webSecurity: true },
    ...{ nodeIntegration: false, nodeIntegrationInSubFrames: false, webviewTag: false },
    ...{ allowRunningInsecureContent: false, experimentalFeatures: false, enableBlinkFeatures: '' },
  });
});

test('a webview is stopped, even in a window that allows the tag', async () => {
  const wasStopped = await flotilla.app.evaluate(async ({ BrowserWindow }) => {
    const window = new BrowserWindow({ show: false, webPreferences: { webviewTag: true } });
    const attachment = Promise.withResolvers<boolean>();
    window.webContents.once('will-attach-webview', (event) => {
      attachment.resolve(event.defaultPrevented);
    });
    await window.loadURL('data:text/html,<webview src="about:blank"></webview>');
    return attachment.promise.finally(() => window.destroy());
  });
  expect(wasStopped).toBe(true);
});

test('only our own page is served the API, or can have a web link opened', async () => {
  const preload = join(APP_FOLDER, 'out/preload/index.cjs');
  const outcome = await flotilla.app.evaluate(
    async ({ BrowserWindow, ipcMain, shell }, preload) => {
      const served: string[] = [];
      const opened: string[] = [];
      shell.openExternal = (url) => Promise.resolve(void opened.push(url));
      const ours = BrowserWindow.getAllWindows()[0]!.webContents;
      const other = new BrowserWindow({ show: false, webPreferences: { preload } });
      await other.loadURL('data:text/html,');

      // The stranger goes first, so its turn has passed by the time that our page is served.
      const oursServed = Promise.withResolvers<undefined>();
      for (const [name, contents] of [
        ['other', other.webContents],
        ['ours', ours],
      ] as const) {
        const heard = new Promise<Electron.IpcMainEvent>((hear) =>
          ipcMain.prependOnceListener('flotilla:connect', (event: Electron.IpcMainEvent) => {
            event.ports[0]!.start = () => {
              served.push(name);
              if (name === 'ours') oursServed.resolve(undefined);
            };
            hear(event);
          }),
        );
        await contents.executeJavaScript(
          `postMessage('flotilla:connect', '*', [new MessageChannel().port2])`,
        );
        // The preload sends a link only for a real click, so its event is used again.
        const event = await heard;
        for (const link of [`https://${name}.example/`, `file:///${name}`]) {
          contents.ipc.emit('flotilla:open-link', event, link);
        }
      }
      await oursServed.promise;
      other.destroy();
      return { served, opened };
    },
    preload,
  );
  expect(outcome).toEqual({ served: ['ours'], opened: ['https://ours.example/'] });
});
