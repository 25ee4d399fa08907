import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parse, stringify } from 'node:querystring';
import { z } from 'zod';
import type { Clock } from '../clock.ts';
import type { Log } from '../log.ts';
import { ProcessSet } from './process-set.ts';
import { processTable, type ProcessRow } from './table.ts';

const recordSchema = z.object({
  tag: z.string(),
  pid: z.coerce.number(),
  /** The first process was born between these two times, on the process table's clock. */
  since: z.coerce.number(),
  until: z.coerce.number(),
  boot: z.string(),
  /** The pid of the Flotilla that started it. */
  owner: z.coerce.number(),
});

type TreeRecord = z.infer<typeof recordSchema>;

/**
 * A file for each living process tree, from which the next start ends what a killed run left.
 * The record is the file's name, since a full disk still has room for an empty file.
 */
export class TreeRegister implements AsyncDisposable {
  readonly #folder: string;
  readonly #boot: string;
  readonly #log: Log;
  readonly #keeping = new Set<Promise<void>>();

  private constructor(folder: string, boot: string, log: Log) {
    this.#folder = folder;
    this.#boot = boot;
    this.#log = log;
  }

  /** Resolves once the leftovers are gone. The caller must hold the home's lock. */
  static async open(folder: string, clock: Clock, log: Log): Promise<TreeRegister> {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    const register = new TreeRegister(folder, await processTable.boot(), log);
    await register.#endLeftovers(clock).catch((error: unknown) => {
      log.error({ err: error }, 'Could not end every process that the last run left');
    });
    return register;
  }

  /** Keeps the record until `gone`. Nothing waits for the disk, which need not outlast a boot. */
  keep(tree: Omit<TreeRecord, 'boot' | 'owner'>, gone: Promise<unknown>): void {
    const record: TreeRecord = { ...tree, boot: this.#boot, owner: process.pid };
    const file = join(this.#folder, stringify(record));
    const keeping = writeFile(file, '')
      .then(() => gone)
      .then(() => rm(file, { force: true }))
      .catch((error: unknown) => this.#log.warn({ err: error }, 'Could not record a process'))
      .finally(() => this.#keeping.delete(keeping));
    this.#keeping.add(keeping);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all(this.#keeping);
  }

  async #endLeftovers(clock: Clock): Promise<void> {
    const names = await readdir(this.#folder);
    const records = names
      .flatMap((name) => recordSchema.safeParse(parse(name)).data ?? [])
      .filter(({ boot }) => boot === this.#boot);
    if (records.length > 0) {
      const since = Math.min(...records.map((record) => record.since));
      const table = await processTable.read(since);
      const tests = records.flatMap((record) => leftoverTest(record, table) ?? []);
      const leftovers = new ProcessSet(since, (row) => tests.some((belongs) => belongs(row)));
      const count = leftovers.among(table).length;
      if (count > 0) this.#log.warn({ count }, 'Ending the processes that the last run left');
      await leftovers.end(clock);
    }
    await Promise.all(names.map((name) => rm(join(this.#folder, name), { force: true })));
  }
}

/** What tells the processes of a recorded tree, unless that tree must be left alone. */
function leftoverTest(
  { tag, pid, since, until, owner }: TreeRecord,
  table: readonly ProcessRow[],
): ((row: ProcessRow) => boolean) | undefined {
  const first = table.find((row) => row.pid === pid && row.bornAt >= since && row.bornAt <= until);
  // Its Flotilla lives, so this home is a copy of one that is in use.
  if (first?.parent === owner) return undefined;
  // Without the first process to vouch for it, the group's number may be a stranger's by now.
  const belongs = (row: ProcessRow): boolean =>
    row.tags.includes(tag) || (first !== undefined && row.group === pid);
  const startedThisRun = new ProcessSet(since, belongs)
    .among(table)
    .some((row) => row.pid === process.pid);
  return startedThisRun ? undefined : belongs;
}
