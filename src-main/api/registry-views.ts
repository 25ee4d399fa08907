import type { EntryStatus, Run } from '../registry/kind.ts';

export type { ChangeRecord } from '../registry/change.ts';
export type { Source } from '../registry/folder.ts';
export type { EntryStatus, FindingGroup, Run } from '../registry/kind.ts';
export type { KindView, TestResult } from '../registry/open-kind.ts';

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
 *   format({ text?, entry })           POST   /UNIT/format        { text }, with its comments kept
 *
 * Invalid is 400, with a message that starts with the field, or for text with "line N: ".
 * A stale revision is 409. Where two files share a name, the file's name tells them apart.
 */

/** One file: the fields of its last good entry, with defaults, and how it stands. */
export type Item<Entry = Record<string, unknown>> = Partial<Entry> & {
  readonly name: string;
  readonly file: string;
  /** That entry without defaults: what a form starts from. */
  readonly written?: Readonly<Record<string, unknown>>;
  readonly revision: string;
  readonly changedAt: number;
  /** File, line and cause; or why an edit waits for consent. */
  readonly error?: string;
  /** Of the last good entry. `invalid` means that there is none. */
  readonly state: 'live' | 'disabled' | 'unapproved' | 'invalid';
  /** The file holds an edit that is not in force. */
  readonly consent?: 'waiting' | 'denied';
  readonly status: EntryStatus & { readonly runs: readonly Run[] };
};
