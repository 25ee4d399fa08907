import type { PresetName } from '../../src-main/runtimes/acp/presets/index.ts';
import type { Action } from '../support/scripted-model-tools.ts';

interface Expectation {
  /** The kind of call that reading a file makes. Codex has no tool for it but the shell. */
  read: 'read' | 'shell';
  /** The calls that start and await a subagent of its own, whose calls must be held too. */
  subagent?: (prompt: string) => Action[];
  /** The tool that would start one, and that it must not have. */
  subagentOff?: Action;
  /** It must search for an MCP tool before it can call it. */
  search?: string;
  cost?: true;
}

const helper = (name: string, type: string) => (prompt: string) => [
  {
    name,
    input: { description: 'Helper', subagent_type: type, prompt, run_in_background: false },
  },
];

/** What `gates.test.ts` proves of each agent, and so what the manual may say. */
const EXPECTATIONS: Record<PresetName, Expectation> = {
  claude: {
    read: 'read',
    subagent: helper('Agent', 'general-purpose'),
    search: 'ToolSearch',
    cost: true,
  },
  codex: {
    read: 'shell',
    subagent: (message) => [
      {
        namespace: 'collaboration',
        name: 'spawn_agent',
        input: { task_name: 'helper', fork_turns: 'none', message },
      },
      { namespace: 'collaboration', name: 'wait_agent', input: {} },
    ],
  },
  gemini: {
    read: 'read',
    subagentOff: {
      name: 'invoke_agent',
      input: { agent_name: 'codebase_investigator', prompt: 'Look.' },
    },
  },
  opencode: { read: 'read', subagent: helper('task', 'general'), cost: true },
  qwen: { read: 'read', subagent: helper('agent', 'general-purpose'), search: 'tool_search' },
};

export const VENDORS = Object.entries(EXPECTATIONS) as [PresetName, Expectation][];
