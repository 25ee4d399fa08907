import { z } from 'zod';
import { nearest } from '../base/nearest.ts';

type JsonSchema = z.core.JSONSchema.JSONSchema;

export interface Fault {
  readonly path: readonly PropertyKey[];
  readonly cause: string;
}

/** The fault to fix first. An unknown key leads, since a misspelt key is also a missing one. */
export function firstFault({ issues }: z.ZodError, schema: z.ZodType): Fault {
  const unknown = issues.find((issue) => issue.code === 'unrecognized_keys');
  if (unknown) {
    const [key = ''] = unknown.keys;
    const path = [...unknown.path, key];
    const meant = nearest(key, keysAt(schema, unknown.path));
    const hint = meant === undefined ? '' : `; did you mean "${meant}"?`;
    return { path, cause: `unknown key "${z.core.toDotPath(path)}"${hint}` };
  }
  const [issue] = issues as [z.core.$ZodIssue];
  const { path, message } = issue;
  if (path.length === 0) return { path, cause: message };
  return { path, cause: `${z.core.toDotPath(path)}: ${inPlainWords(issue)}` };
}

/** The library names types, where a person has only left something out or got the quotes wrong. */
function inPlainWords(issue: z.core.$ZodIssue): string {
  const { input, message } = issue;
  if (input === null) return 'has no value';
  if (issue.code !== 'invalid_type') return message;
  if (input === undefined) return 'is required';
  if (issue.expected === 'string' && typeof input !== 'object') return 'put this text in quotes';
  const isStockMessage = message.startsWith('Invalid input');
  if (issue.expected === 'array' && isStockMessage) return 'expected a list, such as [one, two]';
  if (issue.expected === 'object' && isStockMessage) return 'expected { key: value }';
  if (typeof input !== 'string') return message;
  if (issue.expected === 'boolean') return 'must be true or false, without quotes';
  const isQuotedNumber = issue.expected === 'number' && Number.isFinite(Number(input));
  return isQuotedNumber ? 'must be a number, without quotes' : message;
}

function keysAt(schema: z.ZodType, path: readonly PropertyKey[]): string[] {
  let node: unknown = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  for (const step of path) {
    const { properties, items, additionalProperties } = (node ?? {}) as JsonSchema;
    node = properties?.[String(step)] ?? items ?? additionalProperties;
  }
  return Object.keys((node as JsonSchema | undefined)?.properties ?? {});
}
