import { mkdir } from 'node:fs/promises';
import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { z } from 'zod';
import type { Bus } from '../base/bus.ts';
import type { Log } from '../base/log.ts';
import type { Mask } from '../base/mask.ts';
import { messageOf } from '../base/refusal.ts';
import { Serial } from '../base/serial.ts';
import { watchFolder } from '../base/watch.ts';
import type { Named } from './entry-file.ts';
import { EntryFolder, type Row } from './folder.ts';
import { Registrar } from './registrar.ts';

export type { Row } from './folder.ts';

export interface RegistryParts<Entry> {
  /** The registry's name in commands and events. */
  readonly unit: string;
  readonly folder: string;
  /** Of strict objects, so that an unknown key is an error. */
  readonly schema: z.ZodType<Entry>;
  readonly bus: Bus;
  readonly log: Log;
  readonly mask: Mask;
}

/** A folder of YAML files of one kind, kept live. It changes only by its files or its registrar. */
export class Registry<Entry extends Named> implements AsyncDisposable {
  readonly #parts: RegistryParts<Entry>;
  readonly #folder: EntryFolder<Entry>;
  readonly #scans = new Serial();
  readonly #owned = new AsyncDisposableStack();
  #rows: readonly Row<Entry>[] = [];
  #byName = new Map<string, Row<Entry>>();

  private constructor(parts: RegistryParts<Entry>) {
    this.#parts = parts;
    this.#folder = new EntryFolder(parts.folder, parts.schema);
  }

  static async open<Entry extends Named>(parts: RegistryParts<Entry>): Promise<Registry<Entry>> {
    await mkdir(parts.folder, { recursive: true });
    const registry = new Registry(parts);
    const reload = (): Promise<readonly Row<Entry>[]> => registry.#reload();
    registry.#owned.defer(() => registry.#scans.drained());
    registry.#owned.use(await watchFolder(parts.folder, () => void reload()));
    registry.#owned.use(new Registrar(parts, reload));
    await reload();
    return registry;
  }

  /** One for each file, broken and disabled ones included. */
  rows(): readonly Row<Entry>[] {
    return this.#rows;
  }

  row(name: string): Row<Entry> | undefined {
    return this.#byName.get(name);
  }

  /** The entries in force: the last good version of each that is enabled. */
  entries(): Entry[] {
    return this.#rows.flatMap(({ entry }) => (entry && entry.enabled !== false ? [entry] : []));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#owned.disposeAsync();
  }

  #reload(): Promise<readonly Row<Entry>[]> {
    return this.#scans.run(async () => {
      try {
        this.#adopt(await this.#folder.scan());
      } catch (error) {
        this.#parts.log.error(`Cannot read ${this.#parts.folder}: ${messageOf(error)}`);
      }
      return this.#rows;
    });
  }

  #adopt(scanned: readonly Row<Entry>[]): void {
    const { unit, bus, log } = this.#parts;
    const namesakes = Map.groupBy(scanned, (row) => row.name);
    const rows = scanned.map((row) => this.#judge(row, namesakes.get(row.name) ?? []));
    if (isDeepStrictEqual(rows, this.#rows)) return;

    const reported = new Set(this.#rows.map((row) => row.error));
    for (const { error } of rows) if (error && !reported.has(error)) log.warn({ unit }, error);
    this.#rows = rows;
    this.#byName = new Map();
    for (const row of rows) if (!this.row(row.name)?.entry) this.#byName.set(row.name, row);
    bus.emit('registry.changed', { unit });
  }

  /** When files share a name, copying one must not stop it: the one in force stays in force. */
  #judge(row: Row<Entry>, namesakes: readonly Row<Entry>[]): Row<Entry> {
    const rival = namesakes.find((other) => other !== row);
    if (!rival) return row;
    const clash = `${basename(row.file)}: ${basename(rival.file)} has the same name; rename one`;
    const holder = this.row(row.name);
    const entry = holder?.file === row.file ? holder.entry : undefined;
    return { ...row, entry, error: row.error ?? clash };
  }
}

declare module '../base/bus.ts' {
  interface Events {
    'registry.changed': { readonly unit: string };
  }
}
