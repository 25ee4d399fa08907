import { mkdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Bus } from '../base/bus.ts';
import type { Clock } from '../base/clock.ts';
import type { Home } from '../base/home.ts';
import type { Log } from '../base/log.ts';
import type { Mask } from '../base/mask.ts';
import { messageOf, Refusal } from '../base/refusal.ts';
import { Serial } from '../base/serial.ts';
import { watchFolder } from '../base/watch.ts';
import { Approvals } from './approvals.ts';
import { fieldsChanged, type ChangeRecord } from './change.ts';
import type { Consent, Withheld } from './consent.ts';
import { readEntry, type Named } from './entry-file.ts';
import { EntryFolder, readSource, type FileRow, type FileText } from './folder.ts';
import { Registrar, rowAt } from './registrar.ts';
import { raisedBy, type KindRules } from './rights.ts';

export interface Row<Entry> extends FileRow<Entry> {
  /** Of `entry`, which only `live` puts in force. `invalid` means that there is none. */
  readonly state: 'live' | 'disabled' | 'unapproved' | 'invalid';
  /** The file holds an edit that is kept out; `entry` is the version from before it. */
  readonly consent?: Withheld['state'];
}

type Version<Entry> = Pick<FileRow<Entry>, 'entry' | 'written'>;

export interface RegistryParts {
  readonly home: Home;
  readonly bus: Bus;
  readonly clock: Clock;
  readonly log: Log;
  readonly mask: Mask;
  readonly consent: Consent;
}

/** A folder of YAML files of one kind, kept live. It changes only by its files or its registrar. */
export class Registry<Entry extends Named> implements AsyncDisposable {
  readonly folder: string;
  readonly approvals: Approvals<Entry>;
  readonly #kind: KindRules<Entry>;
  readonly #parts: RegistryParts;
  readonly #files: EntryFolder<Entry>;
  readonly #registrar: Registrar<Entry>;
  readonly #scans = new Serial();
  readonly #owned = new AsyncDisposableStack();
  #rows: readonly Row<Entry>[] = [];
  #byName = new Map<string, Row<Entry>>();
  #opened = false;

  private constructor(kind: KindRules<Entry>, parts: RegistryParts, approvals: Approvals<Entry>) {
    this.folder = join(parts.home.workspace, kind.unit);
    this.approvals = approvals;
    this.#kind = kind;
    this.#parts = parts;
    this.#files = new EntryFolder(this.folder, kind.schema);
    // An edit that is unread at quitting would be in force at the next start, without consent.
    this.#owned.defer(async () => {
      await this.reload();
    });
    const { unit, schema } = kind;
    this.#registrar = this.#owned.use(
      new Registrar({ ...parts, unit, schema, folder: this.folder }, () => this.reload()),
    );
  }

  static async open<Entry extends Named>(
    kind: KindRules<Entry>,
    parts: RegistryParts,
  ): Promise<Registry<Entry>> {
    const registry = new Registry(kind, parts, await Approvals.open(kind, parts.home));
    await mkdir(registry.folder, { recursive: true });
    const reload = (): void => void registry.reload();
    registry.#owned.use(await watchFolder(registry.folder, reload, parts.home.workspace));
    await registry.reload();
    registry.#opened = true;
    return registry;
  }

  /** One for each file, broken and disabled ones included. */
  rows(): readonly Row<Entry>[] {
    return this.#rows;
  }

  row(name: string): Row<Entry> | undefined {
    return this.#byName.get(name);
  }

  /** The entries in force: the last good version of each that is enabled and approved. */
  entries(): Entry[] {
    return this.#rows.flatMap(({ entry, state }) => (entry && state === 'live' ? [entry] : []));
  }

  /** Reads the folder now, without waiting for the watcher. */
  reload(): Promise<readonly Row<Entry>[]> {
    return this.#scans.run(async () => {
      try {
        await this.#adopt(await this.#files.scan());
      } catch (error) {
        this.#parts.log.error(`Cannot read ${this.folder}: ${messageOf(error)}`);
      }
      return this.#rows;
    });
  }

  async source(name: string): Promise<FileText> {
    return readSource(rowAt(name, await this.reload(), this.#kind.unit).file);
  }

  /** The entry need not be saved yet. */
  async approve(entry: Entry): Promise<void> {
    if (this.approvals.cover(entry)) return;
    await this.approvals.add(entry);
    this.#record(entry.name, 'approved', 'operator', []);
    await this.reload();
  }

  /** Refuses unless the file says just what the row shows, which is what the person has seen. */
  async approveSaved(name: string, revision?: string): Promise<void> {
    const { entry, error } = rowAt(name, await this.reload(), this.#kind.unit, revision);
    if (!entry || error) throw new Refusal('conflict', `It cannot be approved yet. ${error ?? ''}`);
    await this.approve(entry);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#owned.disposeAsync();
  }

  async #adopt(scanned: readonly FileRow<Entry>[]): Promise<void> {
    const { bus, log } = this.#parts;
    const { unit } = this.#kind;
    const namesakes = Map.groupBy(scanned, (row) => row.name);
    const rows = [...namesakes.values()].flatMap((files) => this.#admit(files));
    if (isDeepStrictEqual(rows, this.#rows)) return;

    const reported = new Set(this.#rows.map((row) => row.error));
    for (const { error } of rows) if (error && !reported.has(error)) log.warn({ unit }, error);
    const earlier = this.#byName;
    this.#rows = rows;
    this.#byName = new Map();
    for (const row of rows) if (!this.row(row.name)?.entry) this.#byName.set(row.name, row);
    bus.emit('registry.changed', { unit });
    const names = new Set([...earlier.keys(), ...namesakes.keys()]);
    await Promise.all(names.values().map((name) => this.#follow(name, earlier.get(name))));
  }

  /** The rows for the files that share one name. Copying a file must not stop the one in force. */
  #admit(files: readonly FileRow<Entry>[]): Row<Entry>[] {
    const [only] = files;
    if (only && files.length === 1) return [this.#rowOf(this.#consented(only))];
    return files.map((file, index) => {
      const rival = basename(files[index === 0 ? 1 : 0]?.file ?? '');
      const error = file.error ?? `${basename(file.file)}: ${rival} has the same name; rename one`;
      const holder = this.row(file.name);
      const { entry, written } = holder?.file === file.file ? holder : {};
      this.#consented({ ...file, entry: undefined, error });
      return this.#rowOf({ ...file, entry, written, error });
    });
  }

  #consented(file: FileRow<Entry>): Omit<Row<Entry>, 'state'> {
    const { consent } = this.#parts;
    const subject = { registry: this.#kind.unit, name: file.name };
    const embargo = consent.embargoOn(subject);
    const earlier = this.row(file.name);
    if (!embargo && earlier?.revision === file.revision && earlier.entry === file.entry)
      return file;

    // The person's own save needs no consent, unless it is raw text, which may carry the edit along unread.
    const wrote = this.#registrar.wrote(file);
    if (wrote === 'entry' || (wrote === 'text' && !embargo)) {
      consent.release(subject);
      return file;
    }
    const { entry, written } = embargo ? this.#restored(file.name, embargo.basis) : (earlier ?? {});
    const withheld = consent.judge({
      ...file,
      ...subject,
      basis: written && JSON.stringify(written),
      raised: file.entry ? raisedBy(this.#kind, entry, file.entry, file.written ?? {}) : [],
      unreadable: file.error !== undefined,
      reload: () => this.reload(),
    });
    if (!withheld) return file;
    return { ...file, entry, written, error: file.error ?? withheld.why, consent: withheld.state };
  }

  #restored(name: string, basis: string | undefined): Version<Entry> {
    const earlier = this.row(name);
    if (basis === undefined) return {};
    if (earlier?.entry && JSON.stringify(earlier.written) === basis) return earlier;
    const reading = readEntry(basis, name, this.#kind.schema);
    return 'entry' in reading ? reading : {};
  }

  #rowOf(row: Omit<Row<Entry>, 'state'>): Row<Entry> {
    if (!row.entry) return { ...row, state: 'invalid' };
    if (row.entry.enabled === false) return { ...row, state: 'disabled' };
    return { ...row, state: this.approvals.cover(row.entry) ? 'live' : 'unapproved' };
  }

  /** Records what became of one name, and voids the approval that it has outgrown. */
  async #follow(name: string, before: Row<Entry> | undefined): Promise<void> {
    const after = this.row(name);
    const by = this.#registrar.isChanging(after ?? before) ? 'operator' : 'file';
    const subject = { registry: this.#kind.unit, name };
    if (!after) this.#parts.consent[by === 'operator' ? 'release' : 'withdraw'](subject);
    if (after?.entry === before?.entry) return;
    const fields = fieldsChanged(before?.written, after?.written);
    if (!after?.entry) this.#record(name, 'removed', by, []);
    else if (!before?.entry) this.#record(name, 'added', by, fields);
    else if (fields.length > 0) this.#record(name, 'changed', by, fields);
    // A file that a checkout takes away and brings back keeps its approval.
    if (after?.entry || by === 'operator') {
      await this.approvals.follow(name, before?.entry, after?.entry);
    }
  }

  #record(
    name: string,
    action: ChangeRecord['action'],
    by: ChangeRecord['by'],
    fields: string[],
  ): void {
    const { bus, clock } = this.#parts;
    const change = { at: clock.now(), registry: this.#kind.unit, name, action, by, fields };
    if (this.#opened) bus.emit('configuration.changed', change);
  }
}

declare module '../base/bus.ts' {
  interface Events {
    'registry.changed': { readonly unit: string };
  }
}
