import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '../base/json.ts';

export interface ChangeRecord {
  readonly at: number;
  /** A unit, or `cp.toml`. */
  readonly registry: string;
  readonly name: string;
  readonly action: 'added' | 'changed' | 'removed' | 'approved' | 'held' | 'allowed' | 'denied';
  readonly by: 'operator' | 'file';
  /** The fields that changed. Values are never kept, since one may be a secret. */
  readonly fields: readonly string[];
}

type Fields = Readonly<Record<string, unknown>>;

export function fieldsChanged(before: Fields = {}, after: Fields = {}): string[] {
  return Object.keys({ ...before, ...after }).filter(
    (field) => !isDeepStrictEqual(before[field], after[field]),
  );
}

/** The same for the same data, in whatever order its keys were written. */
export function fingerprintOf(data: unknown): string {
  const inOrder = (_key: string, value: unknown): unknown =>
    isRecord(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return hash('sha256', JSON.stringify(data, inOrder));
}

declare module '../base/bus.ts' {
  interface Events {
    'configuration.changed': ChangeRecord;
  }
}
