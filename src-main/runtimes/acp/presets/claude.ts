import type { Preset } from './preset.ts';

export const claude: Preset = {
  title: 'Claude Code',
  adapter: { package: '@agentclientprotocol/claude-agent-acp', script: 'dist/index.js', args: [] },
  gate: 'every-call',
  inherit: [/^CLAUDE_CONFIG_DIR$/],
  env: { DISABLE_AUTOUPDATER: '1' },
  sessionMeta: {
    claudeCode: {
      options: {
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
  },
  // As shipped it starts in `auto`, where a model decides what needs asking.
  options: { mode: 'default' },
  expectedPayer: "Your Claude login, unless the agent's env has an API key",
  signIn:
    'Run `claude` in a terminal and sign in with /login, or add ' +
    '`env: { ANTHROPIC_API_KEY: "${secret:anthropic}" }` to the agent and store that secret under Keys.',
};
