import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright';
import { stringify } from 'smol-toml';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { joinAsWorker } from '../../src-client/index.ts';
import type { SessionView } from '../../src-main/api/views.ts';
import { newKey } from '../../src-main/base/ids.ts';
import { PARTS } from '../../src-main/demo/script.ts';
import { scriptedAgentCommand } from '../support/agents/index.ts';
import { launchApp, temporaryHome, type LaunchedApp } from '../support/desktop.ts';
import { expectClickableWhileScrolling, expectText, screenOf } from './screen.ts';

let app: LaunchedApp;
let page: Page;
let pageErrors: string[] = [];

beforeAll(async () => {
  app = await launchApp();
  page = app.page;
  page.on('pageerror', (error) => pageErrors.push(error.message));
  page.on('console', (message) => {
    if (message.type() === 'error') pageErrors.push(message.text());
  });
});
afterAll(() => app[Symbol.asyncDispose]());
afterEach(() => {
  const errors = pageErrors;
  pageErrors = [];
  expect(errors).toEqual([]);
});

const { button, region, dialog, open, expectState, expectAccessible } = screenOf(() => page);
const shownSession = () => app.api<SessionView>(`/sessions/${page.url().split('/').at(-1) ?? ''}`);

function saveAgentFile(name: string, text: string) {
  const folder = join(app.home.workspace, 'agents');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${name}.yaml`), text);
}

describe('the first run', () => {
  it('says how to add an agent', async () => {
    await open('Sessions');
    await button('Start a session').click();
    await expectAccessible();
    await button('Find my agents').click();
    await expectText(region('Models and other agents'), join(app.home.workspace, 'agents'));
  });

  it('leads through the demo, whose files appear only as they are let through', async () => {
    await open('Lobby');
    await expectAccessible();
    await button('Start the demo').click();

    for (const { name, reads, writes } of PARTS) {
      if (name !== PARTS[0]?.name) await button(`Go to ${name}`).click();
      await expectText(region('Held call'), reads);
      await expectText(region('Session'), 'Press Step');
      await button('Step').click();

      await expectText(region('Held call'), 'New file');
      const file = join((await shownSession()).cwd, writes);
      expect(existsSync(file)).toBe(false);
      await expectAccessible();
      await button('Step').click();
      await expectState('Completed');
      expect(readFileSync(file, 'utf8')).toContain('Add a dark theme');
    }

    await button('Stop demo').click();
    await open('Lobby');
    await button('Start the demo').waitFor();
  });
});

describe('a session', () => {
  beforeAll(() => {
    const coder = { name: 'coder', command: scriptedAgentCommand, approval: 'edits' };
    saveAgentFile('coder', JSON.stringify(coder));
  });

  async function fillIn(script: string[]) {
    await open('Sessions');
    await button('New session').click();
    await dialog().getByLabel('Agent').selectOption('local/coder');
    await dialog().getByLabel('Prompt').fill(script.join('\n'));
  }

  async function start(script: string[], { paused = false } = {}) {
    await fillIn(script);
    await dialog().getByLabel('Start paused').setChecked(paused);
    await button('Start').click();
    await dialog().waitFor({ state: 'detached' });
    const { cwd } = await shownSession();
    return (file: string) => join(cwd, file);
  }

  it('starts paused, and is stepped, allowed, denied, followed up and cancelled', async () => {
    const command = `touch denied.txt # ${'long '.repeat(80)}end`;
    const pathOf = await start(
      ['write note.txt ahoy', 'shell sort note.txt', `shell ${command}`, 'shell touch last.txt'],
      { paused: true },
    );
    const held = region('Held call');

    await expectText(held, '+ ahoy');
    await expectText(region('Needs you'), 'coder');
    expect(existsSync(pathOf('note.txt'))).toBe(false);
    await page.keyboard.press('F10');

    await expectText(held, 'sort note.txt');
    expect(readFileSync(pathOf('note.txt'), 'utf8')).toBe('ahoy');
    expect(await button('Step').isDisabled()).toBe(true);
    await expectAccessible();
    await button('Allow and step').click();

    await expectText(held.getByRole('figure'), command);
    await held.getByLabel('Note for a denial').fill('Not that file');
    await button('Deny').click();
    await expectText(region('Transcript'), 'Not that file');

    await expectText(held, 'last.txt');
    await page.getByLabel('Follow-up prompt').fill('say A **second** turn');
    await page.keyboard.press('Enter');
    await expectText(page.getByRole('list', { name: 'Queued turns' }), 'second');
    await button('Resume').click();
    await button('Allow once').click();
    await expectText(region('Transcript'), 'A second turn');
    await expectState('Idle');
    expect(existsSync(pathOf('denied.txt'))).toBe(false);
    expect(existsSync(pathOf('last.txt'))).toBe(true);

    await region('Transcript').getByRole('button', { name: 'sort note.txt' }).click();
    await expectText(page.getByRole('figure', { name: 'Output' }), 'ahoy');
    await page.keyboard.press('Shift+F5');
    await expectState('Cancelled');
  });

  it('is given to a worker with checkpoints, which has no folder here', async () => {
    const { key, url } = await app.api<{ key: string; url: string }>('/keys', {
      name: 'shouter',
      type: 'worker',
    });
    const worker = await joinAsWorker(
      (task) => task.checkpoint('Shout').then(() => task.prompt.toUpperCase()),
      { url, key, name: 'shouter', extensions: ['checkpoint'] },
    );
    await fillIn(['ahoy']);
    await dialog().getByLabel('Agent').selectOption('local/shouter');
    await dialog().getByLabel('Folder').waitFor({ state: 'detached' });
    await dialog().getByLabel('Start paused').check();
    await button('Start').click();
    await expectState('Paused');
    await button('Resume').click();
    await expectText(region('Transcript'), 'AHOY');
    await worker.close();
    await app.api('/keys/local/shouter', {}, 'DELETE');
  });

  it('shows hostile Markdown as inert text', async () => {
    const hostile = [
      '<img src="x" onerror="document.title = 1">',
      '<script>document.title = 1</script>',
      '![pixel](pixel.png) [click](javascript:document.title=1)',
      '<style>* { display: none }</style><form><button>Allow</button></form>',
      '<code> <a/href="&#104;ttps&#58;//other.example/">the docs, if a<b then stop',
    ];
    await start([`say **Hostile:** ${hostile.join(' ')}`]);
    const transcript = region('Transcript');
    await expectText(transcript.locator('strong'), 'Hostile:');

    const message = transcript.locator('p', { has: page.locator('strong') });
    await expectText(message, hostile[0] ?? '');
    await expectText(message, 'click (javascript:document.title=1)');
    await expectText(message, 'if a<b then stop');
    expect(await transcript.locator('img, script, style, form, a, button').count()).toBe(0);
    expect(await page.title()).toBe('Flotilla');
  });

  it('follows the end of a long transcript, until the person scrolls up', async () => {
    const calls = Array.from({ length: 310 }, (_, index) => {
      const call = { toolCallId: `c${index}`, title: `Call ${index}`, status: 'completed' };
      return `send ${JSON.stringify({ sessionUpdate: 'tool_call', ...call })}`;
    });
    const pathOf = await start(calls.toSpliced(300, 0, 'think-until cue'));
    const transcript = region('Transcript');
    await transcript.getByRole('button', { name: 'Call 299' }).waitFor();
    expect(await transcript.getByRole('button').count()).toBeLessThan(100);
    expect(await transcript.evaluate((element) => element.scrollHeight)).toBeLessThan(50_000);

    // So small a turn leaves the view within what counts as its end.
    await transcript.hover();
    await page.mouse.wheel(0, -10);
    writeFileSync(pathOf('cue'), '');
    await expectState('Idle');
    await button('Latest').waitFor();

    await transcript.press('Home');
    await expect.poll(() => transcript.evaluate((element) => element.scrollTop)).toBe(0);
    await button('Latest').click();
    await expectClickableWhileScrolling(
      transcript,
      transcript.getByRole('button', { name: 'Call 309' }),
    );
  });

  it('is refused with the cause, beside what was typed and any broken file', async () => {
    saveAgentFile('broken', 'name: broken\ncomand: [x]\n');
    await fillIn(['say hello']);
    await dialog().getByLabel('Folder').fill(join(app.home.root, 'missing'));
    await button('Start').click();
    await expectText(dialog().getByRole('alert'), 'is not a folder');
    await expectText(dialog().getByRole('alert'), 'broken.yaml');
    expect(await dialog().getByLabel('Prompt').inputValue()).toBe('say hello');
    await expectAccessible();
    await page.keyboard.press('Escape');
  });

  it('starts paused after Pause all, and is seen in the Lobby', async () => {
    await button('Pause all').click();
    await start(['shell touch made']);
    await button('Allow and step').waitFor();
    await open('Lobby');
    await expectText(page.getByRole('list', { name: 'Agents' }), 'local/coder');
    await expectText(page.getByRole('list', { name: 'Events' }), 'Started');
    await expectAccessible();

    await button('Resume all').click();
    await region('Live delegations').getByRole('link', { name: 'shell touch made' }).click();
    await button('Allow once').click();
    await expectState('Idle');
  });
});

describe('the Keys screen', () => {
  beforeAll(() => open('Keys'));

  async function takeKey() {
    const key = dialog().getByRole('group', { name: 'Key', exact: true });
    await button('Copy', key).click();
    await button('Copied', key).waitFor();
    const copied = await app.app.evaluate(({ clipboard }) => clipboard.readText());
    await expectText(dialog().getByRole('group', { name: 'Line to paste' }), `"${copied}"`);
    await button('Done').click();
    await dialog().waitFor({ state: 'detached' });
    expect(await page.content()).not.toContain(copied);
    return copied;
  }

  it('shows a key once, rotates it, and revokes it when that is confirmed', async () => {
    await button('New key').click();
    await dialog().getByLabel('Name', { exact: true }).fill('scout');
    await dialog().getByLabel('Type').selectOption('worker');
    await button('Create key').click();
    const first = await takeKey();

    await button('Rotate local/scout').click();
    await button('Rotate').click();
    expect(await takeKey()).not.toBe(first);
    await expectAccessible();

    await button('Revoke local/scout').click();
    await button('Revoke').click();
    await expectText(region('Agent keys'), 'No agent has a key yet.');
  });

  it("shows a primary's line for each vendor", async () => {
    await button('New key').click();
    await dialog().getByLabel('Name', { exact: true }).fill('lead');
    await button('Create key').click();
    const key = await dialog().getByRole('group', { name: 'Key' }).locator('code').innerText();
    const line = dialog().getByRole('group', { name: 'Line to paste' });
    const starts = { 'Claude Code': 'claude mcp', Codex: '[mcp_servers.', Gemini: 'gemini mcp' };
    for (const [client, start] of Object.entries(starts)) {
      await dialog().getByLabel('Set it up in').selectOption(client);
      await expectText(line, start);
      await expectText(line, `Bearer ${key}`);
    }
    await expectAccessible();
    await button('Done').click();
  });

  it('sets, replaces and removes a secret without showing it', async () => {
    await button('New secret').click();
    await dialog().getByLabel('Name').fill('github');
    await dialog().getByLabel('Value').fill('first-value');
    await button('Save secret').click();
    await expectText(region('Secrets'), '${secret:github}');

    await button('Replace github').click();
    expect(await dialog().getByLabel('Value').inputValue()).toBe('');
    await dialog().getByLabel('Value').fill('second-value');
    await button('Replace secret').click();

    await button('Remove github').click();
    expect(await page.content()).not.toMatch(/(first|second)-value/);
    await button('Remove').click();
    await expectText(region('Secrets'), 'No secrets are stored.');
  });
});

it('says what is wrong with the settings and the keychain', async () => {
  using home = temporaryHome();
  const planner = { namespace: 'team', name: 'planner', type: 'primary', key: newKey() };
  mkdirSync(home.workspace, { recursive: true });
  writeFileSync(join(home.workspace, 'cp.toml'), stringify({ max_dept: 2, agents: [planner] }));
  await using bare = await launchApp({ home, env: { DBUS_SESSION_BUS_ADDRESS: 'disabled:' } });

  await bare.page.getByRole('link', { name: 'Keys' }).click();
  await expectText(bare.page.getByRole('status'), 'There is no keychain.');
  await expectText(bare.page.getByRole('status'), 'max_dept');
  const identity = bare.page.getByRole('listitem');
  await expectText(identity, 'Set in cp.toml');
  expect(await identity.getByRole('button').count()).toBe(0);
});
