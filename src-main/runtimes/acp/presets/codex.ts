import { hash } from 'node:crypto';
import { join } from 'node:path';
import { z } from 'zod';
import { programPath } from '../../../base/programs.ts';
import { shellQuoted } from '../../../base/shell-quote.ts';
import type { Preset } from './preset.ts';
import { givenSettings } from './settings.ts';

const HOOK_PROGRAM = programPath('codex-hook');
/** Codex runs a call whose hook has timed out. */
const HOOK_TIMEOUT_SECS = 24 * 60 * 60;
/** In code mode it turns back to its model when a script has run for 30 s. */
const SCRIPT_PATIENCE_SECS = 25;
const SCRIPT_CALL_PREFIX = 'exec-';

const WINDOWS = process.platform === 'win32';
const HOOK_KEY = `${join(WINDOWS ? 'C:\\' : '/', '<session-flags>', 'config.toml')}:pre_tool_use:0:0`;
const SYSTEMS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'apple-darwin',
  win32: 'pc-windows-msvc',
};
const BINARY = join(
  `@openai/codex-${process.platform}-${process.arch}/vendor`,
  `${process.arch === 'arm64' ? 'aarch64' : 'x86_64'}-${SYSTEMS[process.platform] ?? 'unknown-linux-musl'}`,
  WINDOWS ? 'bin/codex.exe' : 'bin/codex',
);

const table = z.record(z.string(), z.unknown()).default({});
const listedHooks = z.object({
  hooks: z.array(z.object({ key: z.string(), enabled: z.boolean(), trustStatus: z.string() })),
});
const mcpCall = z.object({
  _meta: z.object({ is_mcp_tool_call: z.literal(true) }),
  rawInput: z.object({ server: z.string(), tool: z.string(), arguments: z.unknown() }),
});

export const codex: Preset = {
  title: 'Codex',
  adapter: {
    package: '@agentclientprotocol/codex-acp',
    file: '@agentclientprotocol/codex-acp/dist/index.js',
    args: [],
  },
  settingsFiles: ['.codex'],
  inherit: [/^CODEX_HOME$/],
  env(wiring) {
    const given = givenSettings(wiring, 'CODEX_CONFIG', { features: table, hooks: table });
    const features = { ...given.features, hooks: true };
    return {
      CODEX_CONFIG: JSON.stringify({
        ...given,
        features,
        hooks: { ...given.hooks, ...gateHook() },
      }),
      // As shipped, a model answers its permission requests.
      INITIAL_AGENT_MODE: 'workspace-write',
      // Left to itself the adapter would start Codex through Node, which in the app is Electron.
      ...(wiring.modules && { CODEX_PATH: join(wiring.modules, BINARY) }),
    };
  },
  async gateFault({ agent, cwd }) {
    const { hooks } = listedHooks.parse(await agent.request('_codex/hooks/list', { cwd }));
    const ours = hooks.find(({ key }) => key === HOOK_KEY);
    const live = ours?.enabled && ours.trustStatus === 'trusted';
    return live ? undefined : "Codex did not accept Flotilla's hook.";
  },
  gateNote: 'Web searches, and input typed into a command that is already running, are not held.',
  hook: {
    program: HOOK_PROGRAM,
    patienceSecs: (id) =>
      id.startsWith(SCRIPT_CALL_PREFIX) ? SCRIPT_PATIENCE_SECS : HOOK_TIMEOUT_SECS / 2,
  },
  identify(update) {
    const call = mcpCall.safeParse(update).data?.rawInput;
    return call && { name: `mcp__${call.server}__${call.tool}`, input: call.arguments };
  },
  kinds: {
    Bash: 'shell',
    apply_patch: 'edit',
    view_image: 'read',
    update_plan: 'think',
    tool_search: 'think',
    spawn_agent: 'think',
    wait_agent: 'think',
    collaborationspawn_agent: 'think',
    collaborationwait_agent: 'think',
  },
  hidesTools: true,
  expectedPayer: 'The ChatGPT login or the API key that Codex keeps',
  signIn: 'Run `codex login` in a terminal; for an API key, add --with-api-key.',
  discovery: {
    program: 'codex',
    logins(home, { CODEX_HOME = join(home, '.codex') }) {
      const file = join(CODEX_HOME, 'auth.json');
      const account = { file, kind: 'account', payer: 'Your ChatGPT plan' } as const;
      return [
        { ...account, field: 'auth_mode', equals: 'chatgpt' },
        {
          file,
          field: 'OPENAI_API_KEY',
          kind: 'api-key',
          payer: 'The OpenAI API key that Codex keeps',
        },
        { ...account, field: 'tokens' },
        {
          file: join(CODEX_HOME, 'config.toml'),
          kind: 'unknown',
          payer: 'Unknown: your Codex settings may name a keyring or another provider',
        },
      ];
    },
    signIn: {
      args: ['login'],
      throughAdapter: ['cli'],
      advice: 'Finish in the browser that it opens. For an API key, add --with-api-key.',
    },
    strayKeys: ['OPENAI_API_KEY', 'CODEX_API_KEY'],
    // No `keyVariable`: its adapter ignores a key beside a login, and else saves it to auth.json.
    caution:
      "Its adapter trusts any folder that you have not marked otherwise in Codex, so the folder's own Codex settings apply.",
  },
};

/** Codex skips a hook unless its hash is on record. Passing both leaves `config.toml` alone. */
function gateHook(): object {
  // The hash is over JSON with sorted keys.
  const hooks = [
    { async: false, command: hookCommand(), timeout: HOOK_TIMEOUT_SECS, type: 'command' },
  ];
  const group = { hooks, matcher: '.*' };
  const identity = JSON.stringify({ event_name: 'pre_tool_use', ...group });
  const trusted = `sha256:${hash('sha256', identity)}`;
  return { PreToolUse: [group], state: { [HOOK_KEY]: { enabled: true, trusted_hash: trusted } } };
}

/** Codex hands this to the system's shell. Exit code 2 refuses the call. */
function hookCommand(): string {
  const quote = WINDOWS ? (word: string): string => `'${word.replaceAll("'", "''")}'` : shellQuoted;
  const run = [process.execPath, HOOK_PROGRAM].map(quote).join(' ');
  if (!WINDOWS) return `env ELECTRON_RUN_AS_NODE=1 ${run} || exit 2`;
  // Encoded, it reads the same to cmd and to PowerShell.
  const script = `$env:ELECTRON_RUN_AS_NODE=1; & ${run} | Write-Output; if ($LASTEXITCODE -ne 0) { exit 2 }`;
  return `powershell -NoProfile -EncodedCommand ${Buffer.from(script, 'utf16le').toString('base64')}`;
}
