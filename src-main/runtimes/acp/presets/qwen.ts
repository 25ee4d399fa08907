import { join } from 'node:path';
import { z } from 'zod';
import { resourcePath } from '../../../base/programs.ts';
import type { Preset } from './preset.ts';
import { signInAdvice } from './settings.ts';

const named = z.object({ _meta: z.object({ toolName: z.string() }) });
const rules = z.object({ merged: z.object({ ask: z.array(z.string()) }) });
const core = z.object({
  merged: z.object({ values: z.object({ disableAllHooks: z.boolean().optional() }) }),
});

export const qwen: Preset = {
  title: 'Qwen Code',
  adapter: {
    package: '@qwen-code/qwen-code',
    file: '@qwen-code/qwen-code/cli.js',
    args: ['--acp', '--approval-mode', 'default'],
  },
  settingsFiles: ['.qwen'],
  inherit: [/^QWEN_(HOME|CODE_SYSTEM_SETTINGS_PATH)$/],
  env: () => ({
    // An ask rule for each tool by name, as it has no wildcard; and no hooks, as one can approve a call.
    QWEN_CODE_SYSTEM_DEFAULTS_PATH: resourcePath('qwen-gate.json'),
    QWEN_CODE_NO_RELAUNCH: 'true',
  }),
  options: { mode: 'default' },
  async gateFault({ agent, cwd }) {
    const [permissions, settings] = await Promise.all([
      agent.request('qwen/permissions/getSettings', { cwd }),
      agent.request('qwen/settings/getCore', { cwd }),
    ]);
    if (!rules.parse(permissions).merged.ask.includes('mcp__*'))
      return "Qwen did not load Flotilla's rules.";
    if (core.parse(settings).merged.values.disableAllHooks) return undefined;
    return 'Your Qwen settings set disableAllHooks to false, and a hook can approve a call.';
  },
  identify(update) {
    const name = named.safeParse(update).data?._meta.toolName;
    return name === undefined ? undefined : { name };
  },
  kinds: {
    tool_search: 'think',
    agent: 'think',
    skill: 'think',
    monitor: 'shell',
    web_search: 'fetch',
  },
  hidesTools: true,
  shell: 'bash',
  expectedPayer: 'The provider that you chose in Qwen Code',
  signIn: signInAdvice('qwen', 'OPENAI_API_KEY', 'qwen'),
  discovery: {
    program: 'qwen',
    logins(home, { QWEN_HOME = join(home, '.qwen') }) {
      const file = join(QWEN_HOME, 'settings.json');
      return [
        {
          file,
          field: 'security.auth.apiKey',
          kind: 'api-key',
          payer: 'The key in your Qwen settings',
        },
        {
          file,
          field: 'security.auth.selectedType',
          kind: 'unknown',
          payer: 'The provider in your Qwen settings, if it has a key',
        },
      ];
    },
    signIn: {
      args: [],
      throughAdapter: [],
      advice: 'Type /auth, choose a provider, then leave with /quit.',
    },
    strayKeys: ['DASHSCOPE_API_KEY', 'OPENAI_API_KEY'],
    caution: "It applies a folder's own Qwen settings unless you have turned on its folder trust.",
  },
};
