import { mkdir, readFile, rm } from 'node:fs/promises';
import { basename, join, parse } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { z } from 'zod';
import type { Bus } from '../base/bus.ts';
import type { Mask } from '../base/mask.ts';
import { messageOf, Refusal } from '../base/refusal.ts';
import { Serial } from '../base/serial.ts';
import { exceedsBytes } from '../base/truncate.ts';
import { schemaComment } from './editor-schema.ts';
import { MAX_FILE_BYTES, readEntry, refusalOf, TOO_LARGE, type Named } from './entry-file.ts';
import { revisionOf, type FileRow } from './folder.ts';
import { LiteralSecrets } from './literal-secrets.ts';
import { rewrite } from './rewrite.ts';

/** Safe as a file name on every platform, and unable to leave its folder. */
const FILE_NAME = /^(?!(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))[a-z\d][\w.-]{0,63}$/i;
const FILE_NAME_RULE =
  'use 1 to 64 letters, digits, ".", "_" or "-", starting with a letter or digit, ' +
  'and no Windows device name';

export interface Upsert {
  readonly name: string;
  /** The entry as its file should have it, or the file's whole text. */
  readonly entry: object | string;
  readonly expect: 'absent' | 'present';
  /** The revision that the change was made from; any other is a conflict. */
  readonly revision?: string;
}

interface RegistrarParts<Entry> {
  readonly unit: string;
  readonly folder: string;
  readonly schema: z.ZodType<Entry>;
  readonly bus: Bus;
  readonly mask: Mask;
}

interface Written {
  readonly file: string;
  readonly revision?: string;
  readonly given?: 'entry' | 'text';
}

type Reload<Entry> = () => Promise<readonly FileRow<Entry>[]>;

/** The sole writer of a registry's files. It acknowledges a command once the change is live. */
export class Registrar<Entry extends Named> implements AsyncDisposable {
  readonly #parts: RegistrarParts<Entry>;
  readonly #reload: Reload<Entry>;
  readonly #commands = new Serial();
  readonly #handlers = new DisposableStack();
  #current?: Written;

  constructor(parts: RegistrarParts<Entry>, reload: Reload<Entry>) {
    this.#parts = parts;
    this.#reload = reload;
    const { bus, unit } = parts;
    this.#handlers.use(
      bus.handle(`command.${unit}.upsert`, (upsert) =>
        this.#change((rows) => this.#upsert(upsert, rows)),
      ),
    );
    this.#handlers.use(
      bus.handle(`command.${unit}.remove`, ({ name }) =>
        this.#change((rows) => this.#remove(name, rows)),
      ),
    );
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#handlers.dispose();
    await this.#commands.drained();
  }

  /** Whether a command is changing this row's file, and has yet to be answered. */
  isChanging(row: Pick<FileRow<Entry>, 'file'> | undefined): boolean {
    return row !== undefined && row.file === this.#current?.file;
  }

  /** If the row's text is what the present command wrote, the form in which it was given. */
  wrote(row: FileRow<Entry>): Written['given'] {
    const isOwn = this.isChanging(row) && row.revision === this.#current?.revision;
    return isOwn ? this.#current?.given : undefined;
  }

  /** Reads the folder first, so that an edit which the watcher has yet to report is not lost. */
  #change(write: (rows: readonly FileRow<Entry>[]) => Promise<void>): Promise<void> {
    return this.#commands.run(async () => {
      try {
        await write(await this.#reload());
        await this.#reload();
      } catch (error) {
        if (error instanceof Refusal) throw error;
        throw new Refusal('unavailable', `Cannot change ${this.#parts.unit}: ${messageOf(error)}`);
      } finally {
        this.#current = undefined;
      }
    });
  }

  async #upsert(upsert: Upsert, rows: readonly FileRow<Entry>[]): Promise<void> {
    const { unit, folder, mask } = this.#parts;
    const { entry, expect, revision } = upsert;
    const existing = expect === 'present' ? rowAt(upsert.name, rows, unit, revision) : undefined;
    const file = existing?.file ?? this.#newFile(upsert.name, rows);
    const isText = typeof entry === 'string';
    const original = existing ? await readFile(file, 'utf8') : '';
    const secrets = new LiteralSecrets(mask, { text: original, written: existing?.written });
    const heading = existing ? '' : schemaComment(unit);
    const text = isText
      ? secrets.checkText(entry)
      : heading + rewrite(original, secrets.restoreIn(dataFor(file, upsert.name, entry)));

    const name = this.#nameIn(text, file, isText);
    // Only the text of a file that exists can rename an entry, which is how a clash is mended.
    if (name !== upsert.name && !(existing && isText)) {
      throw new Refusal('invalid', `name: must be "${upsert.name}"`);
    }
    const rival = rows.find((row) => row.name === name && row.file !== file);
    if (rival) throw takenBy(rival, name);

    this.#current = { file, revision: revisionOf(text), given: isText ? 'text' : 'entry' };
    await mkdir(folder, { recursive: true });
    await writeFileAtomic(file, text);
  }

  async #remove(name: string, rows: readonly FileRow<Entry>[]): Promise<void> {
    const { file } = rowAt(name, rows, this.#parts.unit);
    this.#current = { file };
    await rm(file, { force: true });
  }

  /** Judges the very text that would be written, as the registry will. */
  #nameIn(text: string, file: string, hasLines: boolean): string {
    if (exceedsBytes(text, MAX_FILE_BYTES)) throw new Refusal('invalid', `the entry ${TOO_LARGE}`);
    const reading = readEntry(text, parse(file).name, this.#parts.schema);
    if ('entry' in reading) return reading.entry.name;
    throw hasLines ? refusalOf(reading) : new Refusal('invalid', reading.cause);
  }

  #newFile(name: string, rows: readonly FileRow<Entry>[]): string {
    if (!FILE_NAME.test(name)) throw new Refusal('invalid', `name: ${FILE_NAME_RULE}`);
    // Many file systems ignore letter case, and a workspace travels between them.
    const taken = rows.find((row) => parse(row.file).name.toLowerCase() === name.toLowerCase());
    if (taken) throw takenBy(taken, name);
    return join(this.#parts.folder, `${name}.yaml`);
  }
}

/** The row with this name, or else with this file name, which tells namesakes apart. */
export function rowAt<Row extends FileRow<unknown>>(
  name: string,
  rows: readonly Row[],
  unit: string,
  revision?: string,
): Row {
  const [named, rival] = rows.filter((candidate) => candidate.name === name);
  const row = named ?? rows.find(({ file }) => basename(file) === name);
  if (!row) throw new Refusal('not-found', `${unit} has no entry "${name}"`);
  if (rival) {
    const files = `${basename(row.file)} and ${basename(rival.file)}`;
    throw new Refusal('conflict', `${files} are both named "${name}"; rename or delete one`);
  }
  if (revision !== undefined && revision !== row.revision) {
    throw new Refusal('conflict', `${basename(row.file)} has changed since it was read`);
  }
  return row;
}

/** The entry as plain data, named if its file's name would not do. */
function dataFor(file: string, name: string, entry: object): object {
  const json = JSON.stringify(parse(file).name === name ? entry : { name, ...entry });
  if (exceedsBytes(json, MAX_FILE_BYTES)) throw new Refusal('invalid', `the entry ${TOO_LARGE}`);
  return JSON.parse(json) as object;
}

function takenBy({ file }: FileRow<unknown>, name: string): Refusal {
  return new Refusal('conflict', `"${name}" is taken by ${basename(file)}`);
}

declare module '../base/bus.ts' {
  interface Commands {
    [upsert: `command.${string}.upsert`]: Upsert;
    [remove: `command.${string}.remove`]: { readonly name: string };
  }
}
