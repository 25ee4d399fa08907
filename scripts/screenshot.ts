/**
 * Makes the README's picture from the built app, with a tree of the tests' scripted agents.
 * Run `npm run build`, then `node scripts/screenshot.ts`; with no display, under
 * `xvfb-run -s '-screen 0 2800x1800x24'`.
 */
import { mkdirSync, writeFileSync } from 'node:fs';
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { _electron } from 'playwright';
import { homeAt } from '../src-main/base/home.ts';
import { packageRoot } from '../src-main/base/programs.ts';
import { electronProgram, sandboxFlags } from '../src-main/cli/electron-runtime.ts';
import { temporaryProject } from '../tests/e2e/project.ts';
import { scriptedAgentCommand } from '../tests/support/agents/index.ts';

const PICTURE = join(packageRoot, 'docs', 'images', 'sessions.png');
const SIZE = { width: 1240, height: 720 };

const delegate = (name: string, prompt: string): string =>
  `tool spawn_agent ${JSON.stringify({ target: { name }, prompt })}`;

const AGENTS = {
  planner: {
    approval: 'edits',
    script: [
      delegate('scout', 'Find where the total is computed'),
      delegate('builder', 'Make total() return 0 for an empty cart'),
    ],
  },
  scout: { approval: 'read-only', script: ['read cart.js', 'say In cart.js.'] },
  builder: {
    approval: 'edits',
    script: [
      'read cart.js',
      'shell git log -3',
      'say `reduce` has no starting value, so it throws on an empty list. I will give it one.',
      'write cart.js export const total = (prices) => prices.reduce((sum, price) => sum + price, 0);',
    ],
  },
};

using project = temporaryProject({
  'cart.js': 'export const total = (prices) => prices.reduce((sum, price) => sum + price);',
});
await using home = await mkdtempDisposable(join(tmpdir(), 'flotilla-'));
const agentsFolder = join(homeAt(home.path).workspace, 'agents');
mkdirSync(agentsFolder, { recursive: true });
for (const [name, { approval, script }] of Object.entries(AGENTS)) {
  const env = { SCRIPT: script.join('\n') };
  const entry = { name, approval, env, command: scriptedAgentCommand, cwd: project.root };
  writeFileSync(join(agentsFolder, `${name}.yaml`), JSON.stringify(entry));
}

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
const follow = (name: string | RegExp): Promise<void> => page.getByRole('link', { name }).click();

await follow('Sessions');
await follow('Breakpoints');
await press('New breakpoint');
await page.getByLabel('Kind of call').selectOption('Edits');
await press('Add breakpoint');
await press('New session');
await page.getByRole('dialog').getByLabel('Agent').selectOption('local/planner');
await page.getByLabel('Prompt').fill('Checkout crashes on an empty cart');
await press('Start');
await follow(/Paused builder/);
await page.getByRole('button', { name: /cart\.js Held/ }).waitFor();
await press('Tree');
await page.mouse.move(0, 0);
await page.screenshot({ path: PICTURE });

// Quitting with live work would ask first.
await press('Cancel all…');
await press('Cancel all');
await page.getByRole('dialog').waitFor({ state: 'detached' });
