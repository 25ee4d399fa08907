import type { ApiClient } from '../../src-main/api/index.ts';
import type { Item, KindView } from '../../src-main/api/registry-views.ts';
import { api } from '../data/api.ts';
import { changes } from '../data/fleet.ts';
import { Live } from '../data/live.svelte.ts';
import type { Schema } from './form/schema.ts';

export interface ConsoleKind extends Omit<KindView, 'schema'> {
  readonly schema: Schema;
  readonly api: ApiClient['registry'][string];
  readonly entries: Live<{ items: Item[] }>;
}

/** Read once, since the kinds are fixed while the fleet runs. */
export const kinds = new Live<ConsoleKind[]>(
  changes,
  'registries',
  async (known) => known ?? (await api.registries.kinds()).items.flatMap(connected),
);

function connected(view: KindView): ConsoleKind[] {
  const client = api.registry[view.unit];
  if (!client) return [];
  return [{ ...view, api: client, entries: new Live(changes, 'registries', () => client.list()) }];
}

export function namesIn(units: readonly string[]): string[] {
  const items = (kinds.value ?? [])
    .filter(({ unit }) => units.includes(unit))
    .flatMap(({ entries }) => entries.value?.items ?? []);
  return [...new Set(items.map(({ name }) => name))];
}
