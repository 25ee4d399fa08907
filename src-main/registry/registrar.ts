import { mkdir, readFile, rm } from 'node:fs/promises';
import { basename, join, parse } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { z } from 'zod';
import type { Bus } from '../base/bus.ts';
import type { Mask } from '../base/mask.ts';
import { messageOf, Refusal } from '../base/refusal.ts';
import { Serial } from '../base/serial.ts';
import { exceedsBytes } from '../base/truncate.ts';
import { MAX_FILE_BYTES, readEntry, TOO_LARGE, type Named } from './entry-file.ts';
import type { Row } from './folder.ts';
import { rewrite } from './rewrite.ts';

/** Safe as a file name on every platform, and unable to leave its folder. */
const FILE_NAME = /^(?!(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))[a-z\d][\w.-]{0,63}$/i;
const FILE_NAME_RULE =
  'use 1 to 64 letters, digits, ".", "_" or "-", starting with a letter or digit, ' +
  'and no Windows device name';

export interface Upsert {
  readonly name: string;
  /** The entry as its file should have it. */
  readonly entry: object;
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

type Reload<Entry> = () => Promise<readonly Row<Entry>[]>;

/** The sole writer of a registry's files. It acknowledges a command once the change is live. */
export class Registrar<Entry extends Named> implements AsyncDisposable {
  readonly #parts: RegistrarParts<Entry>;
  readonly #reload: Reload<Entry>;
  readonly #commands = new Serial();
  readonly #handlers = new DisposableStack();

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
        this.#change((rows) => rm(this.#only(name, rows).file, { force: true })),
      ),
    );
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#handlers.dispose();
    await this.#commands.drained();
  }

  /** Reads the folder first, so that an edit which the watcher has yet to report is not lost. */
  #change(write: (rows: readonly Row<Entry>[]) => Promise<void>): Promise<void> {
    return this.#commands.run(async () => {
      try {
        await write(await this.#reload());
      } catch (error) {
        if (error instanceof Refusal) throw error;
        throw new Refusal('unavailable', `Cannot change ${this.#parts.unit}: ${messageOf(error)}`);
      }
      await this.#reload();
    });
  }

  async #upsert(upsert: Upsert, rows: readonly Row<Entry>[]): Promise<void> {
    const { name, expect, revision } = upsert;
    const existing = expect === 'present' ? this.#only(name, rows) : undefined;
    if (existing && revision !== undefined && revision !== existing.revision) {
      throw new Refusal('conflict', `${basename(existing.file)} has changed since it was read`);
    }
    const file = existing?.file ?? this.#newFile(name, rows);
    const original = existing ? await readFile(file, 'utf8') : '';
    const text = rewrite(original, this.#dataFor(file, upsert));
    this.#check(text, file, name);
    await mkdir(this.#parts.folder, { recursive: true });
    await writeFileAtomic(file, text);
  }

  #dataFor(file: string, { name, entry }: Upsert): object {
    const json = JSON.stringify(parse(file).name === name ? entry : { name, ...entry });
    if (exceedsBytes(json, MAX_FILE_BYTES)) throw new Refusal('invalid', `the entry ${TOO_LARGE}`);
    const data = JSON.parse(json) as object;
    for (const [field, value] of Object.entries(data)) {
      const text = JSON.stringify(value);
      if (this.#parts.mask.text(text) !== text) {
        throw new Refusal(
          'invalid',
          `${field}: holds a secret; write \${secret:NAME} in its place`,
        );
      }
    }
    return data;
  }

  /** Judges the very text that would be written, as the registry will. */
  #check(text: string, file: string, name: string): void {
    if (exceedsBytes(text, MAX_FILE_BYTES)) throw new Refusal('invalid', `the entry ${TOO_LARGE}`);
    const reading = readEntry(text, parse(file).name, this.#parts.schema);
    if ('cause' in reading) throw new Refusal('invalid', reading.cause);
    if (reading.entry.name !== name) throw new Refusal('invalid', `name: must be "${name}"`);
  }

  #newFile(name: string, rows: readonly Row<Entry>[]): string {
    if (!FILE_NAME.test(name)) throw new Refusal('invalid', `name: ${FILE_NAME_RULE}`);
    // Many file systems ignore letter case, and a workspace travels between them.
    const taken = rows.find(
      (row) => row.name === name || parse(row.file).name.toLowerCase() === name.toLowerCase(),
    );
    if (taken) throw new Refusal('conflict', `"${name}" is taken by ${basename(taken.file)}`);
    return join(this.#parts.folder, `${name}.yaml`);
  }

  #only(name: string, rows: readonly Row<Entry>[]): Row<Entry> {
    const [row, rival] = rows.filter((candidate) => candidate.name === name);
    if (!row) throw new Refusal('not-found', `${this.#parts.unit} has no entry "${name}"`);
    if (rival) {
      const files = `${basename(row.file)} and ${basename(rival.file)}`;
      throw new Refusal('conflict', `${files} are both named "${name}"; rename or delete one`);
    }
    return row;
  }
}

declare module '../base/bus.ts' {
  interface Commands {
    [upsert: `command.${string}.upsert`]: Upsert;
    [remove: `command.${string}.remove`]: { readonly name: string };
  }
}
