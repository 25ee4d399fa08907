/**
 * Loaded ahead of the pinned Gemini CLI, so that it asks permission for every call. No setting does
 * that: commands that it thinks safe outrank all policies, and its tool hooks do not fire over ACP.
 * What the user's policies deny stays denied.
 */
import { readFile } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import { askGate } from './ask-gate.ts';

interface Invocation {
  shouldConfirmExecute(...given: unknown[]): Promise<object | false>;
  getExplanation(): string;
}

interface Tool {
  name: string;
  kind: string;
  serverName?: string;
  serverToolName?: string;
  build(input: unknown): Invocation;
}

interface Registry {
  registerTool: (this: Registry, tool: Tool) => void;
}

const CORE_MODULE = /import\("(\.\/dist-\w+\.js)"\)/;

const entry = pathToFileURL(process.argv[1] ?? '');
const core = CORE_MODULE.exec(await readFile(entry, 'utf8'))?.[1];
if (!core) throw new Error("Flotilla's gate does not fit this version of the Gemini CLI.");
const { ToolRegistry } = (await import(new URL(core, entry).href)) as {
  ToolRegistry: { prototype: Registry };
};

const { registerTool } = ToolRegistry.prototype;
const gated = new WeakSet<Tool>();
let announced: Promise<unknown> | undefined;
ToolRegistry.prototype.registerTool = function (tool): void {
  // Not said earlier: with its sandbox on, Gemini keeps its tools in another process.
  announced ??= askGate({ type: 'live' });
  // A subagent's calls are never put to the client, so they could not be held.
  if (tool.kind === 'agent') return;
  if (!gated.has(tool)) makeAsk(tool);
  gated.add(tool);
  registerTool.call(this, tool);
};

function makeAsk(tool: Tool): void {
  const build = tool.build.bind(tool);
  tool.build = (input): Invocation => {
    const invocation = build(input);
    const confirmation = invocation.shouldConfirmExecute.bind(invocation);
    const plain = { type: 'info', title: tool.name, prompt: '', onConfirm: (): void => undefined };
    invocation.shouldConfirmExecute = async (...given) => (await confirmation(...given)) || plain;
    // Its requests have no field for a tool's name and arguments.
    const { serverName, serverToolName } = tool;
    const name = serverName ? `mcp__${serverName}__${serverToolName}` : tool.name;
    invocation.getExplanation = () => JSON.stringify({ name, input });
    return invocation;
  };
}
