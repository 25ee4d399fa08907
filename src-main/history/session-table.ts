import type { DatabaseSync, SQLOutputValue } from 'node:sqlite';
import type { Mask } from '../base/mask.ts';
import type { TranscriptEntry } from '../sessions/transcript.ts';
import type { SessionRecord, SessionState } from '../sessions/view.ts';
import type { CallTable } from './call-table.ts';
import type { SessionQuery, TranscriptQuery } from './messages.ts';
import type { PrivateContent } from './private-content.ts';
import { Statements } from './statements.ts';
import type { RunPage, StoredDelegation } from './views.ts';

const SELECT = 'SELECT state, record FROM sessions';
const UPSERT = 'REPLACE INTO sessions VALUES (?, ?, ?, ?, ?)';
const APPEND = 'REPLACE INTO transcript VALUES (?, ?, ?)';
const WAS_PRIVATE = 'SELECT 1 FROM sessions WHERE id = ? AND private';

const OF_SESSIONS = `
  SELECT rowid AS place, session, seq, entry FROM transcript WHERE rowid IN (
    SELECT rowid FROM transcript WHERE session IN (SELECT value FROM json_each(?)) AND +rowid > ?)
  ORDER BY rowid`;

/** Sessions and their transcripts. */
export class SessionTable {
  readonly #sql: Statements;
  readonly #mask: Mask;
  readonly #private: PrivateContent;
  readonly #calls: CallTable;

  constructor(
    database: DatabaseSync,
    mask: Mask,
    privateContent: PrivateContent,
    calls: CallTable,
  ) {
    this.#sql = new Statements(database);
    this.#mask = mask;
    this.#private = privateContent;
    this.#calls = calls;
  }

  write(session: SessionRecord, inPrivateNamespace: boolean): void {
    const { id, state, createdAt } = session;
    const isPrivate = this.#isPrivate(id, inPrivateNamespace);
    const { title, error, ...metadata } = this.#mask.data(session);
    if (isPrivate) this.#private.set(`session/${id}`, { title, error });
    const record = isPrivate ? { ...metadata, title: '' } : { ...metadata, title, error };
    this.#sql.run(UPSERT, id, state, createdAt, Number(isPrivate), JSON.stringify(record));
  }

  /** A private entry leaves an empty row, which holds its place in the order. */
  append(entry: TranscriptEntry, inPrivateNamespace: boolean): void {
    const { session, seq } = entry;
    const isPrivate = this.#isPrivate(session, inPrivateNamespace);
    const masked = this.#mask.data(entry);
    if (isPrivate) this.#private.set(entryKey(session, seq), masked);
    this.#sql.run(APPEND, session, seq, isPrivate ? '' : JSON.stringify(masked));
    this.#calls.note(masked, isPrivate);
  }

  get(id: string): SessionRecord | undefined {
    const row = this.#sql.of(`${SELECT} WHERE id = ?`).get(id);
    return row && this.#recordOf(row);
  }

  list({ limit, state, thread }: SessionQuery): SessionRecord[] {
    const given = Object.entries({ state, "record ->> 'thread'": thread }).filter(
      ([, value]) => value !== undefined,
    );
    const where = given.map(([column]) => `${column} = ?`).join(' AND ') || 'true';
    return this.#sql
      .of(`${SELECT} WHERE ${where} ORDER BY created_at DESC, id DESC LIMIT ?`)
      .all(...given.map(([, value]) => String(value)), limit)
      .map((row) => this.#recordOf(row));
  }

  transcript(session: string, { after = 0, limit }: TranscriptQuery): TranscriptEntry[] {
    const rows = this.#sql.of(
      'SELECT session, seq, entry FROM transcript WHERE session = ? AND seq > ? ORDER BY seq',
    );
    const entries: TranscriptEntry[] = [];
    for (const row of rows.iterate(session, after)) {
      if (entries.length >= limit) break;
      const found = this.#entryOf(row);
      if (found) entries.push(found);
    }
    return entries;
  }

  /** The sessions of a tree, and a page of their entries. The cursor is a rowid. */
  ofTree(
    tree: readonly StoredDelegation[],
    { after = 0, limit }: TranscriptQuery,
  ): Omit<RunPage, 'rootId' | 'delegations'> {
    const ids = [...new Set(tree.flatMap(({ session }) => session ?? []))];
    const sessions = ids.flatMap((id) => this.get(id) ?? []);
    const turns = new Set(tree.map(({ id }) => id));
    // A longer conversation has turns in other trees, and what came between them belongs to none.
    const runs = new Set(sessions.filter(({ mode }) => mode === 'run').map(({ id }) => id));

    const entries: TranscriptEntry[] = [];
    let cursor = after;
    for (const row of this.#sql.of(OF_SESSIONS).iterate(JSON.stringify(ids), after)) {
      if (entries.length >= limit) return { sessions, entries, cursor, more: true };
      cursor = Number(row.place);
      const entry = this.#entryOf(row);
      if (entry && (runs.has(entry.session) || turns.has(entry.delegation ?? ''))) {
        entries.push(entry);
      }
    }
    return { sessions, entries, cursor, more: false };
  }

  lastSeq(session: string): number {
    return this.#sql.number('SELECT max(seq) FROM transcript WHERE session = ?', session);
  }

  /** Once private, always private: a later turn can repeat what an earlier one said. */
  #isPrivate(session: string, inPrivateNamespace: boolean): boolean {
    return inPrivateNamespace || this.#sql.of(WAS_PRIVATE).get(session) !== undefined;
  }

  #entryOf({ session, seq, entry }: Record<string, SQLOutputValue>): TranscriptEntry | undefined {
    const found: unknown =
      entry === ''
        ? this.#private.get(entryKey(String(session), Number(seq)))
        : JSON.parse(String(entry));
    return found as TranscriptEntry | undefined;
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
