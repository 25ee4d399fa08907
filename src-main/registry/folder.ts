import { hash } from 'node:crypto';
import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, join, parse } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { z } from 'zod';
import { messageOf, Refusal } from '../base/refusal.ts';
import { MAX_FILE_BYTES, readEntry, TOO_LARGE, type Named } from './entry-file.ts';

/** Editors' lock and swap files start with a dot. */
const ENTRY_FILE = /^[^.].*\.ya?ml$/i;
/** File times are coarse: a file this fresh may change again and keep its stamp. */
const STAMP_SETTLES_MS = 1000;
const REVISION_LENGTH = 16;

export interface FileRow<Entry> {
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
  readonly changedAt: number;
}

export interface FileText {
  readonly text: string;
  readonly revision: string;
}

export function revisionOf(text: string): string {
  return hash('sha256', text).slice(0, REVISION_LENGTH);
}

export async function readSource(file: string): Promise<FileText> {
  if ((await stat(file)).size > MAX_FILE_BYTES) {
    throw new Refusal('invalid', `${basename(file)} ${TOO_LARGE}`);
  }
  const text = new TextDecoder().decode(await readFile(file));
  return { text, revision: revisionOf(text) };
}

/** Reads a folder of entry files, parsing only those that changed since the last time. */
export class EntryFolder<Entry extends Named> {
  readonly #path: string;
  readonly #schema: z.ZodType<Entry>;
  readonly #known = new Map<string, FileRow<Entry>>();
  readonly #stamps = new WeakMap<FileRow<Entry>, string>();

  constructor(path: string, schema: z.ZodType<Entry>) {
    this.#path = path;
    this.#schema = schema;
  }

  /** One row for each file, in the order of their names. Calls must not overlap. */
  async scan(): Promise<FileRow<Entry>[]> {
    const names = (await readdir(this.#path).catch(unlessMissing)) ?? [];
    const files = names.filter((name) => ENTRY_FILE.test(name)).sort();
    const found = await Promise.all(files.map((name) => this.#look(join(this.#path, name))));
    const rows: FileRow<Entry>[] = [];
    for (const item of found) {
      if (!item) continue;
      rows.push('text' in item ? await this.#parse(item) : item);
    }
    this.#known.clear();
    for (const row of rows) this.#known.set(row.file, row);
    return rows;
  }

  async #look(file: string): Promise<FileRow<Entry> | Contents | undefined> {
    try {
      const stats = await stat(file).catch(unlessMissing);
      if (!stats?.isFile()) return undefined;
      const stamp = `${stats.ino}:${stats.size}:${stats.ctimeMs}`;
      const known = this.#known.get(file);
      if (known && this.#stamps.get(known) === stamp) return known;
      const changedAt = stats.ctimeMs;
      if (stats.size > MAX_FILE_BYTES) {
        return this.#broken({ file, revision: stamp, changedAt }, `: the file ${TOO_LARGE}`);
      }
      const isSettled = Date.now() - changedAt > STAMP_SETTLES_MS;
      const bytes = await readFile(file).catch(unlessMissing);
      const text = bytes && new TextDecoder().decode(bytes);
      return text === undefined ? text : { file, text, changedAt, stamp: isSettled ? stamp : '' };
    } catch (error) {
      return this.#broken({ file, revision: file, changedAt: Date.now() }, `: ${messageOf(error)}`);
    }
  }

  async #parse({ file, text, changedAt, stamp }: Contents): Promise<FileRow<Entry>> {
    const revision = revisionOf(text);
    let row = this.#known.get(file);
    if (row?.revision !== revision) {
      await setImmediate(); // Hundreds of changed files must not hold the main thread in one go.
      const reading = readEntry(text, parse(file).name, this.#schema);
      if ('cause' in reading) {
        row = this.#broken(
          { file, revision, changedAt },
          `, line ${reading.line}: ${reading.cause}`,
        );
      } else {
        const kept = isDeepStrictEqual(row?.entry, reading.entry) ? row?.entry : undefined;
        const entry = kept ?? reading.entry;
        row = { name: entry.name, file, entry, written: reading.written, revision, changedAt };
      }
    }
    this.#stamps.set(row, stamp);
    return row;
  }

  #broken(
    found: Pick<FileRow<Entry>, 'file' | 'revision' | 'changedAt'>,
    detail: string,
  ): FileRow<Entry> {
    const { file } = found;
    const lastGood = this.#known.get(file) ?? { name: parse(file).name, file };
    return { ...lastGood, ...found, error: basename(file) + detail };
  }
}

interface Contents {
  readonly file: string;
  readonly text: string;
  readonly changedAt: number;
  readonly stamp: string;
}

function unlessMissing(error: unknown): undefined {
  if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
  throw error;
}
