import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import type { SessionView } from '../../src-main/api/views.ts';
import { CREDENTIAL, machineIn } from '../discovery/machine.ts';
import { scriptedAgentCommand } from '../support/agents/index.ts';
import { launchApp, temporaryHome, type LaunchedApp } from '../support/desktop.ts';
import { writeAgent } from '../support/fleet.ts';
import { expectText, screenOf } from './screen.ts';

const owned = new AsyncDisposableStack();
const machine = machineIn(owned.use(temporaryHome()).root);
let app: LaunchedApp;

beforeAll(async () => {
  machine.profile(`export GEMINI_API_KEY=${CREDENTIAL}`);
  app = owned.use(await launchApp({ env: machine.env }));
});
afterAll(() => owned.disposeAsync());

const { button, region, dialog, open, expectAccessible } = screenOf(() => app.page);
const card = (name: string) => app.page.getByRole('article', { name });
const fileOf = (name: string) =>
  readFileSync(join(app.home.workspace, `agents/${name}.yaml`), 'utf8');
const closed = () => dialog().waitFor({ state: 'detached' });

it('leads from the Lobby to what is on the machine, and looks again', async () => {
  await button('Find my agents').click();
  await expectText(card('Claude Code'), 'No claude on your PATH');
  await expectText(card('Gemini CLI'), 'sets GEMINI_API_KEY, which Flotilla does not pass on');
  await button('Start the demo').waitFor();
  await expectAccessible();

  const path = machine.program('claude', 'echo 2.1.0');
  machine.write('.claude/.credentials.json', { claudeAiOauth: { accessToken: CREDENTIAL } });
  await button('Look again').click();
  await expectText(card('Claude Code'), `${path} 2.1.0`);
  await expectText(card('Claude Code'), 'Your Claude subscription');
  expect(await app.page.content()).not.toContain(CREDENTIAL);
});

it("runs the vendor's sign-in in a terminal", async () => {
  const signIn = `mkdir -p ~/.codex; echo '{"tokens":{}}' > ~/.codex/auth.json`;
  const path = machine.program('codex', `[ "$1" = login ] && { ${signIn}; }; echo 0.1.0`);
  machine.program('xterm', 'shift; "$@"; exit 0');
  await button('Look again').click();
  await expectText(card('Codex'), path);
  await button('Sign in', card('Codex')).click();
  await expectText(dialog(), `${path} login`);
  await expectAccessible();
  await button('Run in a terminal').click();
  await expect.poll(() => existsSync(join(machine.home, '.codex/auth.json'))).toBe(true);
  await button('Close').click();
  await expectText(card('Codex'), 'Your ChatGPT plan');
});

it('stores a key, and trusts folders only when asked to', async () => {
  await button('Add', card('Gemini CLI')).click();
  expect(await dialog().getByLabel('Trust the folders').isChecked()).toBe(false);
  await expectAccessible();
  await button('Cancel').click();

  await button('Sign in', card('Gemini CLI')).click();
  await dialog().getByLabel('API key').fill('a-key-for-gemini');
  await button('Store key and add').click();
  await expectText(card('Gemini CLI'), 'The API key that you gave this agent');
  await expectText(card('Gemini CLI'), 'cannot delegate');
  expect(fileOf('gemini')).toContain('${secret:gemini-api-key}');
  expect(fileOf('gemini')).not.toContain('TRUST');

  await button('Folder trust').click();
  await dialog().getByLabel('Trust the folders').check();
  await button('Save').click();
  await expectText(card('Gemini CLI'), 'It trusts the folders');
  expect(fileOf('gemini')).toContain('GEMINI_CLI_TRUST_WORKSPACE');
});

it('tests an agent, and shows the cause when it fails', async () => {
  const { workspace } = app.home;
  await writeAgent(workspace, 'claude', { preset: 'claude', command: scriptedAgentCommand });
  const broken = ['sh', '-c', 'echo no licence >&2; exit 4'];
  await writeAgent(workspace, 'codex', { preset: 'codex', command: broken });
  await button('Test', card('Claude Code')).click();
  await button('Test', card('Codex')).click();
  await expectText(card('Claude Code'), 'It started and opened a session');
  await expectText(card('Codex'), 'no licence');
  await expectAccessible();
});

it('adds a model, and keeps what was typed when the name is taken', async () => {
  await button('Add a model').click();
  await dialog().getByLabel('Server').selectOption('Anthropic');
  await dialog().getByLabel('Model', { exact: true }).fill('claude');
  await dialog().getByLabel('API key').fill('a-key-for-the-model');
  await button('Add', dialog()).click();
  await expectText(dialog(), 'There is an agent named claude already');
  await expectAccessible();
  await dialog().getByLabel('Name').fill('thinker');
  await button('Add', dialog()).click();
  await closed();
  expect(fileOf('thinker')).toContain('apiKey: ${secret:thinker-api-key}');

  await button('Add a model').click();
  await dialog().getByLabel('Model', { exact: true }).fill('qwen3:8b');
  await button('Add', dialog()).click();
  await expectText(region('Models and other agents'), 'qwen3:8b at http://127.0.0.1:11434/v1');
  expect(fileOf('qwen3-8b')).not.toContain('apiKey');
  await expectAccessible();
});

it('starts a session in a new worktree', async () => {
  const cwd = join(machine.home, 'project');
  machine.write('project/readme.txt', 'ahoy');
  const script = 'git init && git add . && git -c user.name=a -c user.email=a@b commit -m first';
  execFileSync('sh', ['-c', script], { cwd, env: machine.env, stdio: 'ignore' });
  await writeAgent(app.home.workspace, 'coder', { approval: 'edits' });

  await open('Sessions');
  await button('New session').click();
  await dialog().getByLabel('Agent').selectOption('local/coder');
  await dialog().getByLabel('Prompt').fill('write note.txt hello');
  await dialog().getByLabel('Folder').fill(cwd);
  await dialog().getByLabel('Thread').selectOption('A new worktree');
  await expectAccessible();
  await button('Start').click();
  await closed();
  const session = () => app.api<SessionView>(`/sessions/${app.page.url().split('/').at(-1) ?? ''}`);
  await expect.poll(session).toMatchObject({ state: 'idle' });
  expect(existsSync(join((await session()).cwd, 'note.txt'))).toBe(true);
  expect(existsSync(join(cwd, 'note.txt'))).toBe(false);
});
