import { join } from 'node:path';
import { z } from 'zod';
import { jsonIn } from '../../../base/json.ts';
import { programPath } from '../../../base/programs.ts';
import type { Preset } from './preset.ts';
import { signInAdvice } from './settings.ts';

/** The preload adds this to the end of a request's content. A tool's output is never `pending`. */
const explained = z.object({
  status: z.literal('pending'),
  content: z.array(z.object({ content: z.object({ text: z.string() }).optional() })),
});
const toolUse = z.object({ name: z.string(), input: z.unknown() });

export const gemini: Preset = {
  title: 'Gemini CLI',
  adapter: {
    package: '@google/gemini-cli',
    file: '@google/gemini-cli/bundle/gemini.js',
    args: ['--acp'],
    preload: programPath('gemini-preload'),
  },
  settingsFiles: ['.gemini'],
  inherit: [/^GEMINI_CLI_(HOME|SYSTEM_\w+_PATH)$/, /^GOOGLE_CLOUD_(PROJECT|LOCATION)$/],
  env: () => ({ GEMINI_CLI_NO_RELAUNCH: 'true' }),
  gateFault: ({ heardFromInside }) =>
    heardFromInside ? undefined : "Gemini runs in its sandbox, or is not Flotilla's own copy.",
  gateNote: "Gemini's own subagents are turned off, because their calls cannot be held.",
  identify(update) {
    const text = explained.safeParse(update).data?.content.at(-1)?.content?.text;
    const use = toolUse.safeParse(jsonIn(text ?? '')).data;
    if (!use) return undefined;
    // Without the preload that text may be the model's, but an id starts with the tool's name.
    const prefix = use.name.replace(/^mcp__(.+?)__/, 'mcp_$1_');
    return update.toolCallId.startsWith(prefix) ? use : undefined;
  },
  kinds: { write_todos: 'think', update_topic: 'think', google_web_search: 'fetch' },
  shell: 'bash',
  expectedPayer: "Your Google login, unless the agent's env has an API key",
  signIn: signInAdvice('gemini', 'GEMINI_API_KEY', 'gemini'),
  discovery: {
    program: 'gemini',
    logins(home, { GEMINI_CLI_HOME = home }) {
      const folder = join(GEMINI_CLI_HOME, '.gemini');
      const chosen = { file: join(folder, 'settings.json'), field: 'security.auth.selectedType' };
      return [
        {
          ...chosen,
          equals: 'vertex-ai',
          kind: 'cloud',
          outranksKey: true,
          payer: 'Your Google Cloud project',
        },
        {
          ...chosen,
          equals: 'gemini-api-key',
          kind: 'unknown',
          payer: 'A Gemini API key, if Gemini has stored one',
        },
        {
          file: join(folder, 'oauth_creds.json'),
          kind: 'account',
          outranksKey: true,
          payer: 'Your Google account',
        },
        {
          ...chosen,
          kind: 'unknown',
          outranksKey: true,
          payer: 'Unknown: Gemini may keep its login in the keychain',
        },
      ];
    },
    signIn: {
      args: [],
      throughAdapter: [],
      advice: 'Choose how to sign in, then leave with /quit.',
    },
    strayKeys: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'],
    keyVariable: 'GEMINI_API_KEY',
    trust: {
      variable: 'GEMINI_CLI_TRUST_WORKSPACE',
      allows:
        "A trusted folder's own Gemini settings, hooks and MCP servers take effect, and can run programs that the gate never sees.",
      without:
        'In a folder that you have not trusted in Gemini itself, it gets no MCP tools, so it cannot delegate.',
    },
  },
};
