import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { z } from 'zod';
import { newKey } from '../../../base/ids.ts';
import { programPath } from '../../../base/programs.ts';
import type { Preset } from './preset.ts';
import { givenSettings } from './settings.ts';

const WINDOWS = process.platform === 'win32';
/** The baseline build runs on every x64 processor. */
const BUILD = `${WINDOWS ? 'windows' : process.platform}-${process.arch === 'x64' ? 'x64-baseline' : process.arch}`;

export const opencode: Preset = {
  title: 'OpenCode',
  adapter: {
    package: 'opencode-ai',
    file: `opencode-${BUILD}/bin/opencode${WINDOWS ? '.exe' : ''}`,
    args: ['acp'],
  },
  settingsFiles: ['.opencode', 'opencode.json', 'opencode.jsonc'],
  inherit: [/^OPENCODE_CONFIG(_DIR)?$/],
  env(wiring) {
    const shape = { plugin: z.array(z.unknown()).default([]) };
    const given = givenSettings(wiring, 'OPENCODE_CONFIG_CONTENT', shape);
    // Ours goes last, so that it sees the arguments as other plugins have left them.
    const plugin = [...given.plugin, pathToFileURL(programPath('opencode-plugin')).href];
    return {
      OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...given, plugin }),
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      // It opens a port of its own, which would otherwise serve anyone on the machine.
      OPENCODE_SERVER_PASSWORD: newKey(),
    };
  },
  gateFault: ({ heardFromInside }) =>
    heardFromInside ? undefined : "OpenCode did not load Flotilla's plugin.",
  hook: { toolPrefix: 'flotilla_', announcesEarly: true, follows: true },
  kinds: {
    bash: 'shell',
    read: 'read',
    glob: 'read',
    grep: 'read',
    list: 'read',
    edit: 'edit',
    write: 'edit',
    apply_patch: 'edit',
    webfetch: 'fetch',
    websearch: 'fetch',
    task: 'think',
    skill: 'think',
    todowrite: 'think',
  },
  expectedPayer: 'The provider that you chose in OpenCode',
  signIn: 'Run `opencode auth login` in a terminal.',
  discovery: {
    program: 'opencode',
    logins(
      home,
      { XDG_DATA_HOME = join(home, '.local/share'), XDG_CONFIG_HOME = join(home, '.config') },
    ) {
      const first = { file: join(XDG_DATA_HOME, 'opencode/auth.json'), field: '*.type' };
      const configured = {
        kind: 'unknown',
        payer: 'Unknown: your OpenCode settings may name a provider',
      } as const;
      return [
        {
          ...first,
          equals: 'api',
          kind: 'api-key',
          payer: "The chosen model's provider, with a key that OpenCode keeps",
        },
        { ...first, kind: 'account', payer: "Your account with the chosen model's provider" },
        { ...configured, file: join(XDG_CONFIG_HOME, 'opencode/opencode.json') },
        { ...configured, file: join(XDG_CONFIG_HOME, 'opencode/opencode.jsonc') },
      ];
    },
    signIn: {
      args: ['auth', 'login'],
      throughAdapter: [],
      advice: 'Choose a provider, then sign in or give its key.',
    },
    strayKeys: ['OPENCODE_API_KEY', 'ANTHROPIC_API_KEY', 'OPENAI_API_KEY', 'OPENROUTER_API_KEY'],
    caution: "It loads a folder's own OpenCode settings and plugins without asking.",
  },
};
