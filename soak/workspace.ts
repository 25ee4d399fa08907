import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { scriptedAgentCommand } from '../tests/support/agents/index.ts';
import type { Credentials } from '../tests/support/dial-in.ts';
import type { Services } from './services.ts';

export const MARKING_SERVER = join(import.meta.dirname, 'programs/marking-server.ts');
export const PLAN_FILE = 'plan';
export const TICK = 'echo tick';
export const FAR_AGENT = 'prompted@far';
export const MODEL_AGENT = 'thinker';
export const A2A_AGENT = 'remote';
export const HOOK = { name: 'hook', secret: 'soak-secret-of-the-hook-0123456789' };

const identity = (name: string, type: string): Credentials => ({
  key: `soak-key-of-${name}-0123456789`,
  namespace: 'local',
  name,
  type,
});
export const BOSS = identity('boss', 'primary');
export const EDITOR = identity('editor', 'primary');
export const WORKER = identity('worker', 'worker');
export const CRAFTER = identity('crafter', 'worker');
export const WATCHER = identity('watcher', 'observer');

const settings = {
  heartbeat_interval_secs: 1,
  lease_expiry_secs: 4,
  write_timeout_secs: 2,
  shutdown_drain_secs: 1,
  agents: [BOSS, EDITOR, WORKER, CRAFTER, WATCHER],
};

const scripted = {
  command: scriptedAgentCommand,
  approval: 'full',
  maxSessions: 8,
  recovery: { tries: 3, backoffSecs: [0] },
};
/** It takes its script from its folder, so it begins again after a restart and does not just stop. */
const planned = { ...scripted, mcpServers: ['marker'], env: { SCRIPT_FILE: PLAN_FILE } };

const entries = {
  'agents/prompted.yaml': scripted,
  'agents/planned.yaml': planned,
  'agents/careful.yaml': { ...planned, approval: 'ask' },
  'mcp-servers/marker.yaml': {
    command: [process.execPath, MARKING_SERVER],
    trust: 'trusted',
    outsideAgents: [EDITOR.name],
    idleSecs: 2,
  },
  'schedules/ticker.yaml': {
    schedule: '* * * * * *',
    target: { name: WORKER.name },
    prompt: TICK,
    maxFailures: 1_000_000,
  },
  [`channels/${HOOK.name}.yaml`]: {
    source: 'webhook',
    secret: `\${secret:${HOOK.name}}`,
    target: { name: WORKER.name },
    rights: 'unconfined',
    maxPerHour: 1_000_000,
  },
  'workflows/relay.yaml': {
    inputs: [{ name: 'token' }, { name: 'step' }],
    steps: [
      { id: 'first', target: { name: WORKER.name }, prompt: 'echo {{inputs.token}}' },
      {
        id: 'second',
        needs: ['first'],
        target: { name: 'prompted' },
        prompt: '{{inputs.step}}\nsay {{steps.first.output}}',
      },
    ],
  },
};

/** Each file's text, by its path in the workspace. */
export type Files = Readonly<Record<string, string>>;

export function nearWorkspace(nats: string, services: Services): Files {
  const all = { ...entries, ...served(services), ...link(nats, 'near') };
  return { 'cp.toml': stringify(settings), ...asFiles(all) };
}

export function farWorkspace(nats: string): Files {
  return asFiles({ 'agents/prompted.yaml': scripted, ...link(nats, 'far') });
}

function served({ modelUrl, a2a }: Services): object {
  const model = { provider: 'openai-compatible', id: 'scripted', baseUrl: modelUrl };
  return {
    [`agents/${MODEL_AGENT}.yaml`]: { model, approval: 'full' },
    [`a2a-endpoints/${A2A_AGENT}.yaml`]: {
      url: a2a.url,
      trust: 'trusted',
      refreshSecs: 1,
      timeoutSecs: 3,
    },
  };
}

function link(nats: string, machine: string): object {
  return { 'links/soak.yaml': { url: `nats://${nats}`, machine, share: ['local'], leaseSecs: 3 } };
}

/** JSON is YAML too. */
function asFiles(byPath: object): Files {
  return Object.fromEntries(
    Object.entries(byPath).map(([path, entry]) => [path, JSON.stringify(entry, null, 2)]),
  );
}
