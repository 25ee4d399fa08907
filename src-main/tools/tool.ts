import type { CallToolResult, Progress, Tool as Listing } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { Refusal } from '../base/refusal.ts';
import type { Identity } from '../plane/identity.ts';
import type { Delegator } from '../sessions/delegator.ts';
import type { Session } from '../sessions/session.ts';

/** Whoever a bearer stands for. */
export interface ToolCaller {
  readonly delegator: Delegator;
  /** Absent for an outside agent, whose calls pass no gate. */
  readonly session?: Session;
  /** Whose key an outside agent has. */
  readonly outsider?: Identity;
}

export interface Invocation {
  readonly caller: ToolCaller;
  readonly signal: AbortSignal;
  readonly progress: (report?: Progress) => void;
}

export interface Tool {
  readonly listing: Listing;
  /** Throws a `Refusal` for what the caller should read as an error. */
  run(input: unknown, invocation: Invocation): Promise<CallToolResult>;
}

/** Asked at each request, so what a caller is offered may change while it is connected. */
export interface ToolSource {
  list(caller: ToolCaller): readonly Listing[] | Promise<readonly Listing[]>;
  /** Apart from `list`, so that a call waits for no tool but its own. */
  find(name: string, caller: ToolCaller): Tool | undefined | Promise<Tool | undefined>;
}

export function sourceOf(toolsFor: (caller: ToolCaller) => readonly Tool[]): ToolSource {
  return {
    list: (caller) => toolsFor(caller).map(({ listing }) => listing),
    find: (name, caller) => toolsFor(caller).find(({ listing }) => listing.name === name),
  };
}

declare module '../base/bus.ts' {
  interface Events {
    /** Some caller's list of tools is not what it was. */
    'tools.changed': undefined;
  }
}

export interface ToolOutput {
  readonly kind: string;
  readonly [field: string]: unknown;
}

/** Some agents show their model the text, others the structure. */
export function resultOf(answer: ToolOutput): CallToolResult {
  return {
    content: [{ type: 'text', text: JSON.stringify(answer) }],
    structuredContent: answer,
    isError: answer.kind === 'error',
  };
}

/** A tool of Flotilla's own, whose schema both describes and checks its arguments. */
export function defineTool<Schema extends z.ZodObject>(
  name: string,
  description: string,
  schema: Schema,
  answer: (
    input: z.output<Schema>,
    caller: ToolCaller,
    signal: AbortSignal,
  ) => ToolOutput | Promise<ToolOutput>,
): Tool {
  // Some models' APIs refuse a schema that names its dialect.
  const { $schema, ...inputSchema } = z.toJSONSchema(schema, { io: 'input' });
  return {
    listing: { name, description, inputSchema: inputSchema as Listing['inputSchema'] },
    run: async (input, { caller, signal }): Promise<CallToolResult> => {
      const parsed = schema.safeParse(input);
      if (parsed.success) return resultOf(await answer(parsed.data, caller, signal));
      const faults = parsed.error.issues.map(
        ({ path, message }) => `${path.join('.')}: ${message}`,
      );
      throw new Refusal('invalid', faults.join('; '));
    },
  };
}
