import type { EntryStatus, Run } from '../registry/kind.ts';

export type { ChangeRecord } from '../registry/change.ts';
export type { FileText } from '../registry/folder.ts';
export type { EntryStatus, FindingGroup, Run } from '../registry/kind.ts';
export type { KindView, TestResult } from '../registry/open-kind.ts';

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
