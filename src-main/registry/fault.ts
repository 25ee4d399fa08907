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
  const [{ path, message, code, input }] = issues as [z.core.$ZodIssue];
  if (path.length === 0) return { path, cause: message };
  if (input === null) return { path, cause: `${z.core.toDotPath(path)}: has no value` };
  const isMissing = code === 'invalid_type' && input === undefined;
  return { path, cause: `${z.core.toDotPath(path)}: ${isMissing ? 'is required' : message}` };
}

function keysAt(schema: z.ZodType, path: readonly PropertyKey[]): string[] {
  let node: unknown = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  for (const step of path) {
    const { properties, items, additionalProperties } = (node ?? {}) as JsonSchema;
    node = properties?.[String(step)] ?? items ?? additionalProperties;
  }
  return Object.keys((node as JsonSchema | undefined)?.properties ?? {});
}
