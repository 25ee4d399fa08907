import { createHash } from 'node:crypto';
import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, join, parse } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { z } from 'zod';
import { messageOf } from '../base/refusal.ts';
import { MAX_FILE_BYTES, readEntry, TOO_LARGE, type Named } from './entry-file.ts';

/** Editors' lock and swap files start with a dot. */
const ENTRY_FILE = /^[^.].*\.ya?ml$/i;
/** File times are coarse: a file this fresh may change again and keep its stamp. */
const STAMP_SETTLES_MS = 1000;
const REVISION_LENGTH = 16;

export interface Row<Entry> {
  readonly name: string;
  /** The full path. */
  readonly file: string;
  /** The last good version, with defaults. The same object until its meaning changes. */
  readonly entry?: Entry;
  /** That version as the file has it, without defaults: what an editor starts from. */
  readonly written?: Readonly<Record<string, unknown>>;
  readonly error?: string;
  /** Changes whenever the file's text does. */
  readonly revision: string;
}

/** Reads a folder of entry files, parsing only those that changed since the last time. */
export class EntryFolder<Entry extends Named> {
  readonly #path: string;
  readonly #schema: z.ZodType<Entry>;
  readonly #known = new Map<string, Row<Entry>>();
  readonly #stamps = new WeakMap<Row<Entry>, string>();

  constructor(path: string, schema: z.ZodType<Entry>) {
    this.#path = path;
    this.#schema = schema;
  }

  /** One row for each file, in the order of their names. Calls must not overlap. */
  async scan(): Promise<Row<Entry>[]> {
    const names = (await readdir(this.#path).catch(unlessMissing)) ?? [];
    const files = names.filter((name) => ENTRY_FILE.test(name)).sort();
    const found = await Promise.all(files.map((name) => this.#look(join(this.#path, name))));
    const rows: Row<Entry>[] = [];
    for (const item of found) {
      if (!item) continue;
      rows.push('text' in item ? await this.#parse(item) : item);
    }
    this.#known.clear();
    for (const row of rows) this.#known.set(row.file, row);
    return rows;
  }

  async #look(file: string): Promise<Row<Entry> | Contents | undefined> {
    try {
      const stats = await stat(file).catch(unlessMissing);
      if (!stats?.isFile()) return undefined;
      const stamp = `${stats.ino}:${stats.size}:${stats.ctimeMs}`;
      const known = this.#known.get(file);
      if (known && this.#stamps.get(known) === stamp) return known;
      if (stats.size > MAX_FILE_BYTES) return this.#broken(file, stamp, `: the file ${TOO_LARGE}`);
      const isSettled = Date.now() - stats.ctimeMs > STAMP_SETTLES_MS;
      const bytes = await readFile(file).catch(unlessMissing);
      return (
        bytes && { file, text: new TextDecoder().decode(bytes), stamp: isSettled ? stamp : '' }
      );
    } catch (error) {
      return this.#broken(file, '', `: ${messageOf(error)}`);
    }
  }

  async #parse({ file, text, stamp }: Contents): Promise<Row<Entry>> {
    const revision = createHash('sha256').update(text).digest('hex').slice(0, REVISION_LENGTH);
    let row = this.#known.get(file);
    if (row?.revision !== revision) {
      await nextTurn(); // Hundreds of changed files must not hold the main thread in one go.
      const reading = readEntry(text, parse(file).name, this.#schema);
      if ('cause' in reading) {
        row = this.#broken(file, revision, `, line ${reading.line}: ${reading.cause}`);
      } else {
        const kept = isDeepStrictEqual(row?.entry, reading.entry) ? row?.entry : undefined;
        const entry = kept ?? reading.entry;
        row = { name: entry.name, file, entry, written: reading.written, revision };
      }
    }
    this.#stamps.set(row, stamp);
    return row;
  }

  #broken(file: string, revision: string, detail: string): Row<Entry> {
    const lastGood = this.#known.get(file) ?? { name: parse(file).name, file };
    return { ...lastGood, revision, error: basename(file) + detail };
  }
}

interface Contents {
  readonly file: string;
  readonly text: string;
  readonly stamp: string;
}

function unlessMissing(error: unknown): undefined {
  if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
  throw error;
}
