import type { Named } from '../registry/entry-file.ts';
import type { EntryStatus } from '../registry/kind.ts';
import type { Row } from '../registry/registry.ts';
import type { ApiParts } from './parts.ts';
import type { Item } from './registry-views.ts';

const RUNS_PER_ROW = 5;
const NOT_IN_FORCE: EntryStatus = { reachability: 'unknown' };

/** What an item has beyond its entry. */
const ROW_FIELDS: ReadonlySet<string> = new Set([
  'file',
  'written',
  'revision',
  'changedAt',
  'error',
  'state',
  'consent',
  'status',
] satisfies (keyof Item<unknown>)[]);

/** So that an item which was read can be sent back. */
export function entryIn(item: object): object {
  return Object.fromEntries(Object.entries(item).filter(([key]) => !ROW_FIELDS.has(key)));
}

export async function itemsOf<Entry = Record<string, unknown>>(
  { registries, history, mask }: ApiParts,
  unit: string,
  chosen: (row: Row<Named>) => boolean = () => true,
): Promise<Item<Entry>[]> {
  const { kind, registry, steward } = registries.at(unit);
  const runsOf = kind.memberOf ? await history.recentRuns(RUNS_PER_ROW) : undefined;
  const clashes = registries.clashes();
  const items = registry
    .rows()
    .filter(chosen)
    .map(({ entry, ...row }) => {
      const status = row.state === 'live' ? steward.statusOf(row.name) : NOT_IN_FORCE;
      const member = entry && kind.memberOf?.(entry);
      const runs = (member === undefined ? status.runs : runsOf?.get(member)) ?? [];
      const clash = member !== undefined && row.state === 'live' && clashes.get(member);
      return { ...entry, ...row, status: { ...status, ...(clash && { lastError: clash }), runs } };
    });
  return mask.data(items) as Item<Entry>[];
}
