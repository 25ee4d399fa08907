import type { Trusting } from '../base/fields.ts';
import { climbs, differs, gainsItem, type Raises } from '../base/raises.ts';
import type { Raise } from './consent.ts';
import type { Named } from './entry-file.ts';
import type { Kind } from './kind.ts';

/** What a registry needs to know of its kind. */
export type KindRules<Entry extends Named> = Pick<
  Kind<Entry>,
  'unit' | 'schema' | 'runs' | 'rights'
>;

const COMMON_RIGHTS = {
  enabled: climbs([false, true]),
  trust: climbs(['community', 'trusted']),
  grants: gainsItem,
};

export function hasTrust<Entry extends Named>(entry: Entry): entry is Entry & Trusting {
  return 'trust' in entry;
}

/** What needs consent in going from one version to the next. Of a new entry, that is all it sets. */
export function raisedBy<Entry extends Named>(
  { runs, rights }: KindRules<Entry>,
  before: Entry | undefined,
  after: Entry,
  written: object,
): Raise[] {
  const guarded = {
    ...Object.fromEntries(runs.map((field) => [field, differs])),
    ...COMMON_RIGHTS,
    ...rights,
  } as Record<string, Raises<unknown>>;
  return Object.entries(guarded).flatMap(([field, raises]) => {
    const change = {
      field,
      before: before?.[field as keyof Entry],
      after: after[field as keyof Entry],
    };
    const isRaised = before
      ? differs(change.before, change.after) && raises(change.before, change.after)
      : field in written;
    return isRaised ? [change] : [];
  });
}
