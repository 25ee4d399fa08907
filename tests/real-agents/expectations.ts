import type { PresetName } from '../../src-main/runtimes/acp/presets/index.ts';

interface Expectation {
  /** The kind of call that reading a file makes. Codex has no tool for it but the shell. */
  read: 'read' | 'shell';
  /** The tool that starts a subagent of its own, whose calls must be held too. */
  subagent?: (prompt: string) => { name: string; input: object };
  /** It must search for an MCP tool before it can call it. */
  search?: string;
  cost?: true;
}

const helper = (name: string, type: string) => (prompt: string) => ({
  name,
  input: { description: 'Helper', subagent_type: type, prompt, run_in_background: false },
});

/** What `gates.test.ts` proves of each agent, and so what the manual may say. */
export const EXPECTATIONS: Record<PresetName, Expectation> = {
  claude: {
    read: 'read',
    subagent: helper('Agent', 'general-purpose'),
    search: 'ToolSearch',
    cost: true,
  },
  codex: { read: 'shell' },
  gemini: { read: 'read' },
  opencode: { read: 'read', subagent: helper('task', 'general'), cost: true },
  qwen: { read: 'read', subagent: helper('agent', 'general-purpose'), search: 'tool_search' },
};

export const VENDORS = Object.entries(EXPECTATIONS) as [PresetName, Expectation][];
