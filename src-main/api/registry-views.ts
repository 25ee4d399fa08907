import type { EntryStatus, Findings, Run } from '../registry/kind.ts';

export type { EntryStatus, FindingGroup, Findings, Run } from '../registry/kind.ts';

/*
 * The procedures, all of which go stale with the topic `registries`:
 *
 *   registries.kinds()                 GET /registries          { items: KindView[] }
 *   registries.changes({ registry?, name?, limit? })
 *                                      GET /registries/changes  { items: ChangeRecord[] }
 *
 * and for each kind, under `registry[unit]`:
 *
 *   list()                             GET    /UNIT               { items: Item[] }
 *   get({ name })                      GET    /UNIT/NAME          Item
 *   create(entry)                      POST   /UNIT               Item
 *   update({ params: { name }, body: { ...entry, revision? } })
 *                                      PUT    /UNIT/NAME          Item
 *   remove({ name })                   DELETE /UNIT/NAME          { name }
 *   test(entry)                        POST   /UNIT/test          TestResult; 403 if unapproved
 *   approve({ name, revision? })       POST   /UNIT/NAME/approve  Item
 *   approveDraft(entry)                POST   /UNIT/approve       { name }
 *   readSource({ name })               GET    /UNIT/NAME/source   Source
 *   writeSource({ name, text, revision? })
 *                                      PUT    /UNIT/NAME/source   Item; no revision makes a new file
 *   parse({ name?, text })             POST   /UNIT/parse         { entry }, to test or approve
 *
 * Invalid is 400, with a message that starts with the field, or for text with "line N: ".
 * A stale revision is 409.
 */

export interface KindView {
  readonly unit: string;
  readonly title: string;
  readonly noun: string;
  readonly folder: string;
  /** The JSON Schema of an entry as it is written. */
  readonly schema: Readonly<Record<string, unknown>>;
  /** The fields to show when asking for approval; absent for a kind without trust. */
  readonly approvalCovers?: readonly string[];
}

/** One file: the fields of its last good entry, with defaults, and how it stands. */
export type Item<Entry = Record<string, unknown>> = Partial<Entry> & {
  readonly name: string;
  readonly file: string;
  /** That entry without defaults: what a form starts from. */
  readonly written?: Readonly<Record<string, unknown>>;
  readonly revision: string;
  /** File, line and cause; or why an edit waits for consent. */
  readonly error?: string;
  /** Of the last good entry. `invalid` means that there is none. */
  readonly state: 'live' | 'disabled' | 'unapproved' | 'invalid';
  /** The file holds an edit that is not in force. */
  readonly consent?: 'waiting' | 'denied';
  readonly status: EntryStatus & { readonly runs: readonly Run[] };
};

export type TestResult =
  | ({ readonly ok: true; readonly latencyMs: number } & Findings)
  | { readonly ok: false; readonly error: string };

export interface Source {
  readonly text: string;
  readonly revision: string;
}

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
