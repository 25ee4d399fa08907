import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { scriptedAgentCommand } from '../support/agents/index.ts';
import { pidIn } from '../support/agents/pid-file.ts';
import { sandbox } from '../support/agents/sandbox.ts';
import { startTestFleet } from '../support/fleet.ts';
import { isAlive } from '../support/processes.ts';
import { CREDENTIAL, machineIn } from './machine.ts';

async function setUp(agents: Record<string, object> = {}) {
  const machine = machineIn(sandbox());
  const { DBUS_SESSION_BUS_ADDRESS } = process.env;
  const env: NodeJS.ProcessEnv = { ...machine.env, DBUS_SESSION_BUS_ADDRESS };
  for (const name of Object.keys({ ...process.env, ...env })) vi.stubEnv(name, env[name]);
  const fleet = await startTestFleet({ agents });
  const { presets } = fleet.operator;
  return {
    ...machine,
    fleet,
    presets,
    find: async (preset: string) =>
      (await presets.discover()).items.find(({ name }) => name === preset)!,
    fileOf: (name: string) =>
      readFileSync(join(fleet.home.workspace, `agents/${name}.yaml`), 'utf8'),
  };
}

describe('looking', () => {
  test("finds a program on the login shell's PATH, and asks its version again only when it changes", async () => {
    const { program, find, home } = await setUp();
    expect(await find('claude')).toMatchObject({ program: undefined, login: { kind: 'none' } });

    const path = program('claude', 'echo >> ~/asked; echo "2.1.0 (Claude Code)"');
    await find('claude');
    expect((await find('claude')).program).toEqual({ path, version: '2.1.0' });
    expect(readFileSync(join(home, 'asked'), 'utf8')).toBe('\n');

    program('claude', 'echo v2.2.0-beta.1');
    expect((await find('claude')).program?.version).toBe('2.2.0-beta.1');
  });

  test('a program that hangs or fails has no version, and is ended', async () => {
    const { program, presets, home } = await setUp();
    const hangs = program('claude', 'echo $$ > ~/pid; exec sleep 120');
    const fails = program('codex', 'echo needs Node 26.0; exit 1');
    const { items } = await presets.discover();
    expect(items.flatMap((item) => item.program ?? [])).toEqual([{ path: hangs }, { path: fails }]);
    const pid = await pidIn(join(home, 'pid'));
    await expect.poll(() => isAlive(pid)).toBe(false);
  });

  const tokens = { accessToken: CREDENTIAL };
  const chose = (selectedType: string) => ({ security: { auth: { selectedType } } });
  test.for([
    ['claude', '.claude/.credentials.json', { claudeAiOauth: tokens }, 'account'],
    ['claude', '.claude/.credentials.json', { mcpOAuth: tokens }, 'none'],
    ['claude', '.claude/.credentials.json', `{"claudeAiOauth": ${CREDENTIAL}`, 'unknown'],
    ['claude', '.claude/settings.json', '\ufeff{\r\n"apiKeyHelper": "pass"}\r\n', 'api-key'],
    ['claude', '.claude/settings.json', { env: { CLAUDE_CODE_USE_BEDROCK: '1' } }, 'cloud'],
    ['codex', '.codex/auth.json', { OPENAI_API_KEY: null, tokens }, 'account'],
    ['codex', '.codex/auth.json', { OPENAI_API_KEY: CREDENTIAL }, 'api-key'],
    ['codex', '.codex/config.toml', 'cli_auth_credentials_store = "keyring"', 'unknown'],
    ['gemini', '.gemini/oauth_creds.json', tokens, 'account'],
    ['gemini', '.gemini/settings.json', chose('vertex-ai'), 'cloud'],
    [
      'opencode',
      '.local/share/opencode/auth.json',
      { a: { type: 'api', key: CREDENTIAL } },
      'api-key',
    ],
    ['qwen', '.qwen/settings.json', chose('openai'), 'unknown'],
  ] as const)('%s with %s of %j: %s', async ([preset, file, content, kind]) => {
    const { write, find } = await setUp();
    write(file, content);
    const finding = await find(preset);
    expect(finding.login.kind).toBe(kind);
    expect(JSON.stringify(finding)).not.toContain(CREDENTIAL.slice(0, 8));
  });

  test('follows the profile to a moved login, and names a stray key without its value', async () => {
    const { write, profile, find } = await setUp();
    profile('export CLAUDE_CONFIG_DIR=~/work', `export ANTHROPIC_API_KEY=${CREDENTIAL}`);
    write('work/.credentials.json', { claudeAiOauth: tokens });
    const finding = await find('claude');
    expect(finding).toMatchObject({ login: { kind: 'account' }, strayKeys: ['ANTHROPIC_API_KEY'] });
    expect(JSON.stringify(finding)).not.toContain(CREDENTIAL);
  });
});

describe('signing in', () => {
  test("runs the vendor's command in a terminal, or says why it cannot", async () => {
    const { program, presets, find, home, profile } = await setUp();
    profile('export PATH="$HOME/tools/it\'s \\$here:$PATH"');
    const signIn = () => presets.signIn({ name: 'claude' });
    await expect(signIn()).rejects.toThrow('Install Claude Code first');

    program("it's $here/claude", '[ "$1" = --version ] || echo "$@" > ~/ran');
    expect((await find('claude')).signIn.command).toMatch(/claude' auth login$/);
    await expect(signIn()).rejects.toThrow('no terminal on your PATH');
    program('xterm', 'exit 1');
    await expect(signIn()).rejects.toThrow('could not open a window');

    program('xterm', 'shift; "$@"; exit 0');
    await signIn();
    await expect.poll(() => readFileSync(join(home, 'ran'), 'utf8')).toBe('auth login\n');
  });

  test('a key becomes a secret that the file refers to, and the rest of the file stays', async () => {
    const { presets, fleet, fileOf } = await setUp({ mine: { preset: 'claude', env: { A: 'b' } } });
    await presets.setUp({ name: 'claude', agent: 'mine', apiKey: ` ${CREDENTIAL}\n` });
    expect(fileOf('mine')).not.toContain(CREDENTIAL);
    const env = async () => (await fleet.operator.agents.get({ name: 'mine' })).env;
    expect(await env()).toEqual({ A: 'b', ANTHROPIC_API_KEY: '${secret:mine-api-key}' });
    expect((await fleet.operator.secrets.list()).items).toEqual([{ name: 'mine-api-key' }]);

    await presets.setUp({ name: 'claude', agent: 'mine', apiKey: null });
    expect(await env()).toEqual({ A: 'b' });
  });
});

describe('adding', () => {
  test('trusts no folder unless the person chooses to', async () => {
    const { presets, fileOf } = await setUp();
    await presets.setUp({ name: 'Gemini' });
    const untrusting = fileOf('gemini');
    expect(untrusting).toMatch(/^name: gemini\npreset: gemini\n$/m);
    expect(untrusting).not.toContain('TRUST');
    await presets.setUp({ name: 'gemini', trustFolder: true });
    expect(fileOf('gemini')).toContain('GEMINI_CLI_TRUST_WORKSPACE: "true"');
    await presets.setUp({ name: 'gemini', trustFolder: false });
    expect(fileOf('gemini')).toBe(untrusting);
  });

  test('leaves another agent of that name alone', async () => {
    const { presets, fleet } = await setUp({ claude: {} });
    await expect(presets.setUp({ name: 'claude', apiKey: CREDENTIAL })).rejects.toThrow(
      'does not use the preset',
    );
    expect((await fleet.operator.secrets.list()).items).toEqual([]);
  });
});

describe('testing', () => {
  test('opens a session, sends no prompt, and leaves no process', async () => {
    const recorded = [
      'sh',
      '-c',
      'echo $$ > ~/pid; tee ~/heard | "$@"',
      'sh',
      ...scriptedAgentCommand,
    ];
    const { presets, home } = await setUp({ claude: { preset: 'claude', command: recorded } });
    expect(await presets.test({ name: 'claude' })).toMatchObject({
      ok: true,
      capabilities: ['restores sessions', 'MCP over HTTP'],
      payer: undefined,
    });
    const heard = readFileSync(join(home, 'heard'), 'utf8');
    expect(heard).toContain('session/new');
    expect(heard).not.toContain('session/prompt');
    expect(isAlive(await pidIn(join(home, 'pid')))).toBe(false);
    expect(existsSync(join(home, '.claude'))).toBe(false);
  });

  test('says that the login pays, where the agent would ignore its key', async () => {
    const gemini = {
      preset: 'gemini',
      command: scriptedAgentCommand,
      env: { GEMINI_API_KEY: 'k' },
    };
    const { presets, write } = await setUp({ gemini });
    const trial = () => presets.test({ name: 'gemini' });
    expect(await trial()).toMatchObject({ payer: "The API key in the agent's env" });
    write('.gemini/oauth_creds.json', {});
    expect(await trial()).toMatchObject({ payer: 'Your Google account' });
  });

  test('gives the cause of a failure', async () => {
    const command = ['sh', '-c', 'echo no licence >&2; exit 4'];
    const { presets } = await setUp({ broken: { preset: 'claude', command } });
    const causeOf = async (agent?: string) =>
      JSON.stringify(await presets.test({ name: 'claude', agent }));
    expect(await causeOf('broken')).toMatch(/"ok":false.*code 4.*no licence/);
    expect(await causeOf()).toContain('not installed');
  });
});
