import type { DatabaseSync, SQLOutputValue, StatementSync } from 'node:sqlite';
import type { Mask } from '../base/mask.ts';
import type { TranscriptEntry } from '../sessions/transcript.ts';
import type { SessionRecord, SessionState } from '../sessions/view.ts';
import type { TranscriptQuery } from './messages.ts';
import type { PrivateContent } from './private-content.ts';

const SELECT = 'SELECT state, record FROM sessions';

/** Sessions and their transcripts. */
export class SessionTable {
  readonly #database: DatabaseSync;
  readonly #mask: Mask;
  readonly #private: PrivateContent;
  readonly #upsert: StatementSync;
  readonly #wasPrivate: StatementSync;
  readonly #append: StatementSync;

  constructor(database: DatabaseSync, mask: Mask, privateContent: PrivateContent) {
    this.#database = database;
    this.#mask = mask;
    this.#private = privateContent;
    this.#upsert = database.prepare('REPLACE INTO sessions VALUES (?, ?, ?, ?, ?)');
    this.#wasPrivate = database.prepare('SELECT 1 FROM sessions WHERE id = ? AND private');
    this.#append = database.prepare('REPLACE INTO transcript VALUES (?, ?, ?)');
  }

  write(session: SessionRecord, inPrivateNamespace: boolean): void {
    const { id, state, createdAt } = session;
    const isPrivate = this.#isPrivate(id, inPrivateNamespace);
    const { title, error, ...metadata } = this.#mask.data(session);
    if (isPrivate) this.#private.set(`session/${id}`, { title, error });
    const record = isPrivate ? { ...metadata, title: '' } : { ...metadata, title, error };
    this.#upsert.run(id, state, createdAt, Number(isPrivate), JSON.stringify(record));
  }

  /** A private entry leaves an empty row, which holds its place in the order. */
  append(entry: TranscriptEntry, inPrivateNamespace: boolean): void {
    const { session, seq } = entry;
    const isPrivate = this.#isPrivate(session, inPrivateNamespace);
    const masked = this.#mask.data(entry);
    if (isPrivate) this.#private.set(entryKey(session, seq), masked);
    this.#append.run(session, seq, isPrivate ? '' : JSON.stringify(masked));
  }

  get(id: string): SessionRecord | undefined {
    const row = this.#database.prepare(`${SELECT} WHERE id = ?`).get(id);
    return row && this.#recordOf(row);
  }

  list(limit: number): SessionRecord[] {
    const newest = this.#database.prepare(`${SELECT} ORDER BY created_at DESC, id DESC LIMIT ?`);
    return newest.all(limit).map((row) => this.#recordOf(row));
  }

  transcript(session: string, { after = 0, limit }: TranscriptQuery): TranscriptEntry[] {
    const rows = this.#database.prepare(
      'SELECT seq, entry FROM transcript WHERE session = ? AND seq > ? ORDER BY seq',
    );
    const entries: TranscriptEntry[] = [];
    for (const { seq, entry } of rows.iterate(session, after)) {
      if (entries.length >= limit) break;
      const found: unknown =
        entry === ''
          ? this.#private.get(entryKey(session, Number(seq)))
          : JSON.parse(String(entry));
      if (found) entries.push(found as TranscriptEntry);
    }
    return entries;
  }

  lastSeq(session: string): number {
    const last = this.#database.prepare('SELECT max(seq) AS seq FROM transcript WHERE session = ?');
    return Number(last.get(session)?.seq ?? 0);
  }

  /** Once private, always private: a later turn can repeat what an earlier one said. */
  #isPrivate(session: string, inPrivateNamespace: boolean): boolean {
    return inPrivateNamespace || this.#wasPrivate.get(session) !== undefined;
  }

  #recordOf({ state, record }: Record<string, SQLOutputValue>): SessionRecord {
    const stored = JSON.parse(String(record)) as SessionRecord;
    const content = this.#private.get(`session/${stored.id}`) as object | undefined;
    return { ...stored, ...content, state: state as SessionState };
  }
}

function entryKey(session: string, seq: number): string {
  return `transcript/${session}/${seq}`;
}
