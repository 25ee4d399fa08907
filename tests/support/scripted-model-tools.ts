/** Turns a step of a script into a call of a tool that the agent at hand has offered. */
import type { ModelCall } from './scripted-model-apis.ts';

export type Action =
  | { shell: string }
  | { read: string }
  | { write: string; text: string }
  /** A tool of Flotilla's own MCP server. */
  | { mcp: string; input: object }
  /** One vendor's tool, by its own name. */
  | { name: string; namespace?: string; input: object };

export interface Offer {
  name?: string;
  type?: string;
  function?: Offer;
  functionDeclarations?: Offer[];
  tools?: Offer[];
}

type Use = Omit<ModelCall, 'id'>;

export function namesIn(offers: Offer[]): string[] {
  return offers.flatMap((offer) => {
    const inner = offer.functionDeclarations ?? offer.tools;
    return inner ? namesIn(inner) : ((offer.function ?? offer).name ?? []);
  });
}

export function useFor(action: Action, offered: string[]): Use {
  if ('name' in action) return action;
  if (offered.includes('Bash')) return common(action, ['Bash', 'Read', 'Write'], 'mcp__flotilla__');
  if (offered.includes('bash'))
    return common(action, ['bash', 'read', 'write'], 'flotilla_', 'filePath');
  if (offered.includes('run_shell_command')) {
    const names = ['run_shell_command', 'read_file', 'write_file'] as const;
    if (!offered.includes('tool_call')) return common(action, names, 'mcp_flotilla_');
    const { name, input } = common(action, names, 'mcp__flotilla__');
    return 'mcp' in action
      ? { name: 'tool_call', input: { name, arguments: input } }
      : { name, input };
  }
  const use = codex(action);
  if (!offered.includes('exec')) return use;
  const name = use.namespace ? `${use.namespace}__${use.name}` : use.name;
  return { name: 'exec', input: `text(await tools.${name}(${JSON.stringify(use.input)}));` };
}

function common(
  action: Exclude<Action, { name: string }>,
  [shell, read, write]: readonly [string, string, string],
  mcpPrefix: string,
  path = 'file_path',
): Use {
  if ('shell' in action)
    return { name: shell, input: { command: action.shell, description: 'Run' } };
  if ('read' in action) return { name: read, input: { [path]: action.read } };
  if ('mcp' in action) return { name: mcpPrefix + action.mcp, input: action.input };
  return { name: write, input: { [path]: action.write, content: action.text } };
}

function codex(action: Exclude<Action, { name: string }>): Use {
  if ('mcp' in action) return { namespace: 'mcp__flotilla', name: action.mcp, input: action.input };
  if ('write' in action) {
    const lines = action.text.trimEnd().replace(/^/gm, '+');
    const input = `*** Begin Patch\n*** Add File: ${action.write}\n${lines}\n*** End Patch`;
    return { name: 'apply_patch', input };
  }
  const cmd = 'shell' in action ? action.shell : `cat ${action.read}`;
  return { name: 'exec_command', input: { cmd } };
}
