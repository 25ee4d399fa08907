import { isFields, isScalar, same, spelled, type Fields } from '../values.ts';

/** The part of JSON Schema that forms read, and the hints that a kind may add with `.meta()`. */
export interface Schema {
  readonly type?: string | readonly string[];
  readonly title?: string;
  readonly description?: string;
  readonly default?: unknown;
  readonly enum?: readonly unknown[];
  readonly anyOf?: readonly Schema[];
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly required?: readonly string[];
  readonly additionalProperties?: Schema | boolean;
  readonly items?: Schema;
  /** Hint: it names an entry of one of these registries. */
  readonly namesFrom?: readonly string[];
  /** Hint: it is a schedule's rule, read in the `timezone` beside it. */
  readonly rule?: boolean;
  /** Hint: it matters only while the fields beside it have these values. */
  readonly onlyFor?: Readonly<Record<string, string>>;
  /** Hint: it holds a reference to a secret, and nothing else. */
  readonly secret?: boolean;
  /** Hint: it is prose, which may have several lines. */
  readonly prose?: boolean;
  /** Hint: offer the names or the labels of the agents on the roster. */
  readonly roster?: 'names' | 'labels';
  /** Hint: whether to fold it away, in place of the guess from its default. */
  readonly advanced?: boolean;
}

export type Control = 'text' | 'number' | 'boolean' | 'list' | 'map' | 'object' | 'yaml';

const SCALAR_TYPES: readonly unknown[] = ['string', 'number', 'integer', 'boolean'];

const FITS: Record<Control, (value: unknown) => boolean> = {
  text: isScalar,
  number: (value) => typeof value === 'number',
  boolean: (value) => typeof value === 'boolean',
  list: Array.isArray,
  map: isFields,
  object: isFields,
  yaml: () => true,
};

/** What no other control can show is edited as YAML, so that nothing in a file is hidden. */
export function controlFor(schema: Schema, value?: unknown): Control {
  const control = controlOfType(schema);
  return value === undefined || FITS[control](value) ? control : 'yaml';
}

function controlOfType({ type, anyOf, properties, items }: Schema): Control {
  if (type === 'number' || type === 'integer') return 'number';
  if (type === 'boolean') return 'boolean';
  if (type === 'array' && items) return 'list';
  if (type === 'object') return properties ? 'object' : 'map';
  const types = anyOf?.flatMap((option) => option.type) ?? [type].flat();
  return types.every((one) => SCALAR_TYPES.includes(one)) ? 'text' : 'yaml';
}

/** The schema of a list's items or a map's values. */
export function memberOf({ items, additionalProperties, namesFrom, roster }: Schema): Schema {
  return {
    namesFrom,
    roster,
    ...(items ?? (isFields(additionalProperties) && additionalProperties)),
  };
}

/** A field whose default is a real value works untouched. A choice among a few is kept in view. */
export function isAdvanced(schema: Schema): boolean {
  if (schema.advanced !== undefined) return schema.advanced;
  if (schema.default === undefined || schema.enum) return false;
  return schema.properties !== undefined || !(same(schema.default, []) || same(schema.default, {}));
}

/** An item of a list repeats, so it shows only what it requires. Other nested objects show all. */
export function foldableIn({ properties = {}, required }: Schema, path: string): string[] {
  const keys = Object.keys(properties);
  if (path === '') return keys.filter((key) => isAdvanced(properties[key] ?? {}));
  if (!required || !/\.\d+$/.test(path)) return [];
  return keys.filter((key) => properties[key]?.advanced ?? !required.includes(key));
}

/** One that is set stays in view, so that nothing in a file is hidden. */
export function isRelevant([key, { onlyFor = {} }]: [string, Schema], fields: Fields): boolean {
  const holds = ([other, wanted]: [string, string]): boolean =>
    spelled(fields[other]).toLowerCase() === wanted;
  return key in fields || Object.entries(onlyFor).every(holds);
}

export function takesSecrets({ description }: Schema): boolean {
  return description?.includes('${secret:') ?? false;
}

const SPELLINGS = new Map(
  Object.entries({
    api: 'API',
    ca: 'CA',
    cwd: 'working folder',
    env: 'environment',
    id: 'ID',
    mcp: 'MCP',
    ms: '(ms)',
    nkey: 'NKey',
    secs: '(seconds)',
    tls: 'TLS',
    url: 'URL',
    usd: '(USD)',
  }),
);

export function labelOf(key: string, schema?: Schema): string {
  const words = key.split(/(?=[A-Z])|_/).map((word) => word.toLowerCase());
  const label = schema?.title ?? words.map((word) => SPELLINGS.get(word) ?? word).join(' ');
  return label.charAt(0).toUpperCase() + label.slice(1);
}
