import { execFile, execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { uptime } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { promisify } from 'node:util';
import { Serial } from '../serial.ts';

/** The variable that marks every process of a tree with the tree's tag. */
export const TAG_VARIABLE = 'FLOTILLA_TREE';

export interface ProcessRow {
  readonly pid: number;
  readonly parent: number;
  readonly group: number;
  /** On the clock of {@link ProcessTable.now}. Tells a process from a later one with its pid. */
  readonly bornAt: number;
  /** The trees that it carries a mark of. */
  readonly tags: readonly string[];
  readonly command: string;
}

/** The living processes that were born at `since` or later. */
export interface ProcessTable {
  now(): number;
  /** Differs between two times at which that clock may read the same. */
  boot(): Promise<string>;
  read(since: number): Promise<ProcessRow[]>;
  /** Only for the moment of exit, when nothing can be awaited. */
  readSync(since: number): ProcessRow[];
}

const TAG = new RegExp(`(?:${TAG_VARIABLE}=|Max file locks +)(\\d+)`, 'g');
const MS_PER_TICK = 10;
/** About a millisecond's worth. */
const STATS_AT_A_TIME = 100;
const PROC_READERS = 16;
const DETAIL_FILES = ['cmdline', 'limits', 'environ'];
const PS_ARGS = ['-axEww', '-o', 'pid=,ppid=,pgid=,state=,lstart=,command='];
const PS_OPTIONS = { encoding: 'utf8', env: { LC_ALL: 'C' }, maxBuffer: Infinity } as const;
const PS_LINE = /^ *(\d+) +(\d+) +(\d+) +[^Z\s]\S* +(.{24}) +(.*)$/gm;

type Lineage = Omit<ProcessRow, 'tags' | 'command'>;

function tagsIn(text: string): string[] {
  return Array.from(text.matchAll(TAG), ([, tag = '']) => tag);
}

function parseStat(stat: string, since: number): Lineage | undefined {
  // The name before the last ")" may itself hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const [state, parent, group] = fields;
  const bornAt = Number(fields[19]) * MS_PER_TICK;
  if (stat === '' || state === 'Z' || bornAt < since) return undefined;
  return { pid: parseInt(stat), parent: Number(parent), group: Number(group), bornAt };
}

function withDetails(lineage: Lineage, [cmdline = '', ...marks]: string[]): ProcessRow {
  return { ...lineage, command: cmdline.replaceAll('\0', ' ').trim(), tags: marks.flatMap(tagsIn) };
}

function isPid(name: string): boolean {
  return /^\d+$/.test(name);
}

/** Empty if the process has gone meanwhile, or is another user's. */
function procFile(pid: string, file: string): Promise<string> {
  return readFile(`/proc/${pid}/${file}`, 'utf8').catch(() => '');
}

function procFileSync(pid: string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

/** The kernel answers for `stat` at once, so a trip to the thread pool would cost ten times the read. */
async function lineagesSince(since: number): Promise<Lineage[]> {
  const lineages: Lineage[] = [];
  for (const [index, pid] of (await readdir('/proc')).filter(isPid).entries()) {
    if ((index + 1) % STATS_AT_A_TIME === 0) await setImmediate();
    const lineage = parseStat(procFileSync(pid, 'stat'), since);
    if (lineage) lineages.push(lineage);
  }
  return lineages;
}

async function readProc(since: number): Promise<ProcessRow[]> {
  const rows: ProcessRow[] = [];
  // A few readers share the list: one for each process could run out of file descriptors.
  const lineages = (await lineagesSince(since)).values();
  const reader = async (): Promise<void> => {
    for (const lineage of lineages) {
      const read = (file: string): Promise<string> => procFile(String(lineage.pid), file);
      rows.push(withDetails(lineage, await Promise.all(DETAIL_FILES.map(read))));
    }
  };
  await Promise.all(Array.from({ length: PROC_READERS }, reader));
  return rows;
}

/** All who ask during one reading share the next, so none gets a table older than its question. */
function shared(read: ProcessTable['read']): ProcessTable['read'] {
  const turns = new Serial();
  let next: Promise<ProcessRow[]> | undefined;
  let earliest = Infinity;
  const readForAll = (): Promise<ProcessRow[]> => {
    const since = earliest;
    [next, earliest] = [undefined, Infinity];
    return read(since);
  };
  return async (since) => {
    earliest = Math.min(earliest, since);
    next ??= turns.run(readForAll);
    return (await next).filter(({ bornAt }) => bornAt >= since);
  };
}

const procTable: ProcessTable = {
  now: () => Math.round(uptime() * 1000),
  boot: () => procFile('sys', 'kernel/random/boot_id'),
  read: shared(readProc),
  readSync: (since) =>
    readdirSync('/proc')
      .filter(isPid)
      .flatMap((pid) => {
        const lineage = parseStat(procFileSync(pid, 'stat'), since);
        const read = (file: string): string => procFileSync(pid, file);
        return lineage ? [withDetails(lineage, DETAIL_FILES.map(read))] : [];
      }),
};

function parsePs(output: string, since: number): ProcessRow[] {
  return Array.from(output.matchAll(PS_LINE), ([, pid, parent, group, born = '', rest = '']) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    bornAt: Date.parse(born),
    tags: tagsIn(rest),
    // The environment follows the command on the same line, and may hold secrets.
    command: rest.replace(/ \w+=.*/, ''),
  })).filter(({ bornAt }) => bornAt >= since);
}

const psTable: ProcessTable = {
  // ps gives times in whole seconds.
  now: () => new Date().setMilliseconds(0),
  boot: () => Promise.resolve(''),
  read: shared(async (since) =>
    parsePs((await promisify(execFile)('/bin/ps', PS_ARGS, PS_OPTIONS)).stdout, since),
  ),
  readSync: (since) => parsePs(execFileSync('/bin/ps', PS_ARGS, PS_OPTIONS), since),
};

/** On Windows `taskkill` walks the tree itself. */
const noTable: ProcessTable = {
  now: () => Date.now(),
  boot: () => Promise.resolve(''),
  read: () => Promise.resolve([]),
  readSync: () => [],
};

const TABLES: Partial<Record<NodeJS.Platform, ProcessTable>> = { linux: procTable, win32: noTable };

export const processTable = TABLES[process.platform] ?? psTable;
