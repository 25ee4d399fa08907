/**
 * Makes the README's picture from the built app, by stepping through its demo.
 * Run `npm run build`, then `node scripts/screenshot.ts`; with no display, under
 * `xvfb-run -s '-screen 0 2600x1700x24'`.
 */
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { _electron } from 'playwright';
import { packageRoot } from '../src-main/base/programs.ts';
import { electronProgram, sandboxFlags } from '../src-main/cli/electron-runtime.ts';

const PICTURE = join(packageRoot, 'docs', 'images', 'sessions.png');
const SIZE = { width: 1120, height: 720 };

await using home = await mkdtempDisposable(join(tmpdir(), 'flotilla-'));
await using app = await _electron.launch({
  executablePath: electronProgram(),
  args: [packageRoot, ...sandboxFlags(), '--force-device-scale-factor=2', '--port', '0'],
  env: { ...process.env, FLOTILLA_HOME: home.path },
  colorScheme: 'light',
});
const page = await app.firstWindow();
await app.evaluate(({ BrowserWindow }, { width, height }) => {
  BrowserWindow.getAllWindows()[0]?.setContentSize(width, height);
}, SIZE);

const press = (name: string): Promise<void> =>
  page.getByRole('button', { name, exact: true }).click();
const untilHeld = (text: string): Promise<void> =>
  page.getByRole('region', { name: 'Held call' }).filter({ hasText: text }).waitFor();

await press('Start the demo');
await press('Resume');
await press('Go to reviewer');
await press('Step');
await untilHeld('New file');
await page.getByRole('button', { name: /review\.md Held/ }).waitFor();
await page.mouse.move(0, 0);
await page.screenshot({ path: PICTURE });

// Quitting with live work would ask first.
await press('Stop demo');
await page.getByRole('button', { name: 'Stop demo' }).waitFor({ state: 'detached' });
