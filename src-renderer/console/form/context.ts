import { createContext } from 'svelte';
import type { FindingGroup } from '../../../src-main/api/registry-views.ts';
import { lobby } from '../../data/fleet.ts';
import { namesIn } from '../kinds.ts';
import type { FormFault } from './fault.ts';
import type { Schema } from './schema.ts';

/** What every field of one form can see. */
interface FormContext {
  readonly fault?: FormFault;
  /** What the last test that passed has found. */
  readonly found: readonly FindingGroup[];
}

export const [formContext, setFormContext] = createContext<FormContext>();

export interface ValueProps<Value = unknown> {
  schema: Schema;
  /** Dotted, with list items by number. */
  path: string;
  label: string;
  value: Value | undefined;
  /** `undefined` takes the value out of the file. */
  onchange: (value: unknown) => void;
}

export type Choice = FindingGroup['items'][number];

/** The only values that it can have, if the schema says. */
export function fixedChoices(schema: Schema): Choice[] | undefined {
  const ids = schema.namesFrom ? namesIn(schema.namesFrom) : schema.enum;
  return ids?.map((id) => ({ id: String(id) }));
}

type Place = Pick<ValueProps, 'schema' | 'path'>;

/** Values that a test has found, or that are on the roster. Any other may be typed. */
export function foundChoices({ found }: FormContext, { schema, path }: Place): Choice[] {
  const field = path.replaceAll(/\.\d+(?=\.|$)/g, '');
  const items = schema.roster
    ? onRoster(schema.roster, path).map((id) => ({ id }))
    : found.filter(({ fields }) => fields?.includes(field)).flatMap(({ items }) => items);
  return [...new Map(items.map((item) => [item.id, item])).values()];
}

/** The keys of a map for which there are values to offer. */
export function foundKeys({ found }: FormContext, { schema, path }: Place): string[] {
  const keys = schema.roster
    ? (lobby.value?.roster ?? []).flatMap(({ labels }) => Object.keys(labels))
    : found
        .flatMap(({ fields = [] }) => fields.filter((field) => field.startsWith(`${path}.`)))
        .map((field) => field.slice(path.length + 1));
  return [...new Set(keys)];
}

function onRoster(wanted: Schema['roster'], path: string): string[] {
  const workers = lobby.value?.roster ?? [];
  if (wanted === 'names') return workers.map(({ name }) => name);
  const labels = workers.flatMap((worker) => Object.entries(worker.labels));
  return labels.filter(([key]) => path.endsWith(`.${key}`)).map(([, value]) => value);
}
