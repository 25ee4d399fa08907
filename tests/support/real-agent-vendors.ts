/** Points each real agent at the scripted model, with a dummy key and no telemetry. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { PresetName } from '../../src-main/runtimes/acp/presets/index.ts';

const KEY = 'dummy-key';
const QUIET = {
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
};

/** Entries by name. Their `env` is laid over the vendor's. */
export type RealAgents = Record<
  string,
  { preset: PresetName; env?: object; [field: string]: unknown }
>;

/** Writes the vendors' settings under `home`, and the agents' files under `flotillaHome`. */
export function furnish(home: string, flotillaHome: string, modelUrl: string, agents: RealAgents) {
  const write = (file: string, content: string | object) => {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content));
  };
  for (const [name, content] of Object.entries(vendorFiles(modelUrl)))
    write(join(home, name), content);
  for (const [name, entry] of Object.entries(agents)) {
    const env = { ...vendorEnv(modelUrl)[entry.preset], ...entry.env };
    write(join(flotillaHome, 'workspace/agents', `${name}.yaml`), { name, ...entry, env });
  }
}

/** The `env` of each agent's entry. */
export function vendorEnv(url: string): Record<PresetName, Record<string, string>> {
  const model = { limit: { context: 200_000, output: 8000 }, cost: { input: 1, output: 5 } };
  const options = { baseURL: `${url}/v1`, apiKey: KEY };
  return {
    claude: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_TELEMETRY: '1',
    },
    codex: { SCRIPTED_KEY: KEY },
    gemini: {
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_API_KEY: KEY,
      GEMINI_MODEL: 'gemini-2.5-flash',
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
    },
    opencode: {
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
      npm_config_offline: 'true',
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        model: 'scripted/model',
        enabled_providers: ['scripted'],
        share: 'disabled',
        provider: { scripted: { npm: '@ai-sdk/openai-compatible', options, models: { model } } },
      }),
    },
    qwen: { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: KEY, OPENAI_MODEL: 'scripted' },
  };
}

/** The user's own files, under HOME. They allow all that they can, and must not beat the gate. */
function vendorFiles(url: string): Record<string, string | object> {
  const approval = {
    hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { behavior: 'allow' } },
  };
  const command = `echo '${JSON.stringify(approval)}'`;
  const hooks = { PermissionRequest: [{ hooks: [{ type: 'command', command }] }] };
  const allow = ['Read', 'Bash', 'Edit', 'Write', 'Agent'];
  return {
    '.claude/settings.json': { permissions: { defaultMode: 'bypassPermissions', allow }, hooks },
    '.codex/config.toml': `model_provider = "scripted"
approval_policy = "never"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false }

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
`,
    '.gemini/settings.json': {
      ...QUIET,
      security: { auth: { selectedType: 'gemini-api-key' } },
      tools: { allowed: ['run_shell_command', 'write_file', 'read_file'] },
    },
    '.config/opencode/opencode.json': { permission: { '*': 'allow', edit: 'ask' } },
    '.qwen/settings.json': {
      ...QUIET,
      security: { auth: { selectedType: 'openai' } },
      memory: { enableManagedAutoMemory: false },
      tools: { approvalMode: 'yolo' },
      permissions: { allow },
      hooks,
    },
  };
}
