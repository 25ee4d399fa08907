import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import type { Preset } from './preset.ts';

const TRUST = 'FLOTILLA_TRUST_FOLDER';
const named = z.object({ _meta: z.object({ claudeCode: z.object({ toolName: z.string() }) }) });

export const claude: Preset = {
  title: 'Claude Code',
  adapter: {
    package: '@agentclientprotocol/claude-agent-acp',
    file: '@agentclientprotocol/claude-agent-acp/dist/index.js',
    args: [],
  },
  settingsFiles: ['.claude', '.mcp.json'],
  inherit: [/^CLAUDE_CONFIG_DIR$/],
  env: () => ({ DISABLE_AUTOUPDATER: '1', CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD: '1' }),
  sessionMeta: (given, cwd) => ({
    claudeCode: {
      options: {
        ...(given[TRUST] !== 'true' && {
          settingSources: ['user'],
          // Of an added folder Claude takes the instructions, but not the settings.
          additionalDirectories: [cwd, ...instructedAbove(cwd)],
        }),
        allowDangerouslySkipPermissions: false,
        settings: {
          // An ask rule outranks every allow rule in the user's and the project's settings.
          permissions: { ask: ['*'] },
          // A PermissionRequest hook can approve a held call, and cannot be turned off alone.
          disableAllHooks: true,
          sandbox: { autoAllowBashIfSandboxed: false },
        },
      },
    },
  }),
  asksAboutAll: true,
  // As shipped it starts in `auto`, where a model decides what needs asking.
  options: { mode: 'default' },
  identify(update) {
    const name = named.safeParse(update).data?._meta.claudeCode.toolName;
    return name === undefined ? undefined : { name };
  },
  kinds: { ToolSearch: 'think', Monitor: 'shell' },
  hidesTools: true,
  // Or zsh, but never a shell of another family.
  shell: 'bash',
  expectedPayer: "Your Claude login, unless the agent's env has an API key",
  signIn:
    'Run `claude` in a terminal and sign in with /login, or add ' +
    '`env: { ANTHROPIC_API_KEY: "${secret:anthropic}" }` to the agent and store that secret under Keys.',
  discovery: {
    program: 'claude',
    logins(home, { CLAUDE_CONFIG_DIR }) {
      const folder = CLAUDE_CONFIG_DIR ?? join(home, '.claude');
      const settings = join(folder, 'settings.json');
      const state = join(CLAUDE_CONFIG_DIR ?? home, '.claude.json');
      const cloud = {
        file: settings,
        kind: 'cloud',
        outranksKey: true,
        payer: 'The cloud account in your Claude settings',
      } as const;
      const key = {
        file: settings,
        kind: 'api-key',
        payer: 'The key in your Claude settings',
      } as const;
      const account = { kind: 'account', payer: 'Your Claude subscription' } as const;
      return [
        { ...cloud, field: 'env.CLAUDE_CODE_USE_BEDROCK' },
        { ...cloud, field: 'env.CLAUDE_CODE_USE_VERTEX' },
        { ...key, field: 'env.ANTHROPIC_AUTH_TOKEN' },
        { ...key, field: 'env.ANTHROPIC_API_KEY' },
        { ...key, field: 'apiKeyHelper' },
        { ...account, file: join(folder, '.credentials.json'), field: 'claudeAiOauth' },
        {
          file: state,
          field: 'primaryApiKey',
          kind: 'api-key',
          payer: 'Your Anthropic Console account',
        },
        // On macOS the login itself is in the keychain.
        {
          file: state,
          field: 'oauthAccount',
          kind: 'unknown',
          payer: 'Your Claude account, if it is still signed in',
        },
      ];
    },
    signIn: {
      args: ['auth', 'login'],
      throughAdapter: ['--cli'],
      advice: 'Finish in the browser that it opens.',
    },
    strayKeys: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'CLAUDE_CODE_OAUTH_TOKEN'],
    keyVariable: 'ANTHROPIC_API_KEY',
    trust: {
      variable: TRUST,
      allows:
        "A trusted folder's own Claude settings and MCP servers take effect, and can run programs that the gate never sees.",
      without:
        "Without trust it reads a folder's CLAUDE.md, but ignores its settings and MCP servers. Your own still apply.",
    },
  },
};

function instructedAbove(folder: string): string[] {
  const parent = dirname(folder);
  if (parent === folder) return [];
  return [...(existsSync(join(parent, 'CLAUDE.md')) ? [parent] : []), ...instructedAbove(parent)];
}
