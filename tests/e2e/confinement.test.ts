import { expect, test } from 'vitest';
import { launchApp } from '../support/desktop.ts';

test('the page has no Node, no inline script, no network, no permission and no way out', async () => {
  await using flotilla = await launchApp();
  const { app, page, url } = flotilla;
  await page.getByRole('link', { name: 'Keys' }).waitFor();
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
