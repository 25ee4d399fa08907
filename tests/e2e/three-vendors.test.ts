import { execFile } from 'node:child_process';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test, vi } from 'vitest';
import type { SessionView } from '../../src-main/api/views.ts';
import { packageRoot } from '../../src-main/base/programs.ts';
import { startDesktopSession } from '../support/desktop-session.ts';
import { launchApp, temporaryHome } from '../support/desktop.ts';
import { furnish } from '../support/real-agent-vendors.ts';
import { INSTALL_TIMEOUT_MS, installAdapters, isolation } from '../support/real-agent.ts';
import { script, startScriptedModel } from '../support/scripted-model.ts';
import { temporaryProject } from './project.ts';
import { expectText, screenOf } from './screen.ts';

const JOB_TIMEOUT_MS = 240_000;
const PATIENCE = { timeout: 90_000, interval: 100 };
const BUG = 'export const add = (a, b) => a - b;\n';
const FIX = 'export const add = (a, b) => a + b;\n';

/** Set in the second run of this file, which is the one that has no network. */
const adapters = process.env.INSTALLED_ADAPTERS;

test(
  'Claude plans, Codex builds in a worktree, Gemini reviews, and the person merges',
  adapters === undefined ? runAgainOffline : () => doTheJob(adapters),
  adapters === undefined ? INSTALL_TIMEOUT_MS + JOB_TIMEOUT_MS : JOB_TIMEOUT_MS,
);

/** Playwright reaches Electron over loopback, so the test itself must be in the agents' namespace. */
async function runAgainOffline() {
  const INSTALLED_ADAPTERS = await installAdapters(['claude', 'codex', 'gemini']);
  const vitest = join(packageRoot, 'node_modules/vitest/vitest.mjs');
  const [program, ...args] = [
    ...isolation(),
    process.execPath,
    vitest,
    'run',
    import.meta.filename,
  ];
  const env = { ...process.env, INSTALLED_ADAPTERS, NO_COLOR: '1' };
  const { stdout } = await promisify(execFile)(program, args, { cwd: packageRoot, env });
  expect(stdout).toMatch(/Tests +1 passed/);
}

const spawnAndWait = (name: string, prompt: string, thread: string) => [
  { mcp: 'spawn_agent', input: { target: { name }, prompt, thread } },
  { mcp: 'check_delegation', input: { handle: '$handle', wait_secs: 45 } },
];

async function doTheJob(installed: string) {
  using model = await startScriptedModel();
  await using desktop = await startDesktopSession();
  using home = temporaryHome();
  using project = temporaryProject({ 'add.js': BUG });
  symlinkSync(installed, home.adapters);
  furnish(desktop.env.HOME, home.root, model.url, {
    claude: { preset: 'claude' },
    codex: { preset: 'codex' },
    gemini: { preset: 'gemini', approval: 'read-only' },
  });
  await using flotilla = await launchApp({ desktop, home });
  const { page, tray } = flotilla;
  const { button, dialog, link, open, openPane, region, expectState } = screenOf(() => page);

  const sessions = async () => (await flotilla.api<{ items: SessionView[] }>('/sessions')).items;
  const reaches = (agent: string, expected: object) =>
    vi.waitFor(async () => {
      const all = await sessions();
      const session = all.find((one) => one.agent === agent);
      expect(session, JSON.stringify(all)).toMatchObject(expected);
      return session!;
    }, PATIENCE);
  const addJsIn = (folder: string) => readFileSync(join(folder, 'add.js'), 'utf8');

  // The first command stands for a slow build: it lasts until the test has paused the tree.
  const go = join(desktop.env.HOME, 'go');
  const build = script(
    { shell: `until [ -e ${go} ]; do sleep 0.1; done` },
    { write: 'add.js', text: FIX },
    { say: 'It adds now.' },
  );
  const review = script({ shell: 'git diff' }, { recall: 'a [-+] b;' });
  const plan = script(
    { read: join(project.root, 'add.js') },
    ...spawnAndWait('codex', `Fix add(). ${build}`, 'new'),
    ...spawnAndWait('gemini', `Review the fix. ${review}`, '$thread'),
    { recall: 'It adds now|I recall [^"]*;' },
  );
  await open('Sessions');
  await button('New session').click();
  await dialog().getByLabel('Agent').selectOption('local/claude');
  await dialog().getByLabel('Prompt').fill(`add() subtracts. ${plan}`);
  await dialog().getByLabel('Folder').fill(project.root);
  await dialog().getByLabel('Mode').selectOption('run');
  await button('Start').click();

  const codex = await reaches('codex', { state: 'waiting', gate: 'every-call' });
  await tray.choose('codex asks');
  await expectText(region('Held call'), go);
  await button('Allow once').click();
  await reaches('codex', { state: 'running', calls: 1 });
  await expect.poll(async () => JSON.stringify(await tray.menu())).not.toContain('codex asks');

  await tray.choose('claude +1', 'Pause tree');
  await reaches('claude', { state: 'pausing', stillRunning: ['codex'] });
  writeFileSync(go, '');
  await reaches('codex', { state: 'paused', held: [{ call: { kind: 'edit' } }] });
  await reaches('claude', { state: 'paused' });
  await expect.poll(tray.icon).toBe('tray-paused');
  await open('Sessions');
  await link('Sessions', 'Paused codex').click();
  await expectText(region('Held call'), 'a + b');
  expect([addJsIn(codex.cwd), addJsIn(project.root)]).toEqual([BUG, BUG]);
  expect(await sessions()).toHaveLength(2);

  await tray.choose('claude +1 (paused)', 'Resume tree');
  const claude = await reaches('claude', { state: 'completed' });
  await reaches('gemini', { state: 'completed', thread: codex.thread, parent: claude.id });
  expect([addJsIn(codex.cwd), addJsIn(project.root)]).toEqual([FIX, BUG]);
  // Claude has heard from both, and Gemini saw the fix, though nobody copied anything.
  await link('Sessions', 'claude').click();
  await expectState('Completed');
  await expectText(region('Transcript'), 'It adds now, I recall a - b;, a + b;');

  const changes = await openPane('Changes');
  await expectText(changes, `+ ${FIX.trim()}`);
  await button('Merge').click();
  await expectText(changes, 'Merged 1 file');
  expect(addJsIn(project.root)).toBe(FIX);
  expect(project.git('status', '--porcelain')).toBe(' M add.js\n');
}
