import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { homeFrom } from '../base/home.ts';
import { nearest } from '../base/nearest.ts';
import { messageOf, Refusal } from '../base/refusal.ts';
import type { Named } from '../registry/entry-file.ts';
import type { FileRow } from '../registry/folder.ts';
import { readText } from './input.ts';
import { report, type Format } from './output.ts';

const SETTINGS = 'cp.toml';
const YAML = /\.ya?ml$/i;
/** As the readers of entries and of settings word a fault. */
const PLACED = /^[,:]? ?(?:line (\d+)(?:, column \d+)?: )?(.*)$/s;

/** For each kind's folder name, what reads such a folder as the fleet does. */
export type Scanners = ReadonlyMap<string, (folder: string) => Promise<FileRow<Named>[]>>;

interface Problem {
  readonly file: string;
  readonly line?: number;
  readonly cause: string;
  /** The fleet would use the file all the same. */
  readonly warning?: boolean;
}

/** A file's problems; none if it is sound. */
type Verdict = readonly Problem[];

/** Needs no fleet, takes no lock and writes nothing. */
export async function validate(scanners: Scanners, paths: string[], format: Format): Promise<void> {
  const chosen = paths.length > 0 ? paths : [homeFrom(process.env).workspace];
  const verdicts = await Promise.all(chosen.map((path) => check(scanners, resolve(path))));
  const [checked, problems] = [verdicts.flat().length, verdicts.flat(2)];
  const faults = problems.filter(({ warning }) => !warning).length;
  const summary = `Files checked: ${checked}. Faults: ${faults}.`;
  report(
    format,
    { ok: faults === 0, checked, problems },
    [...problems.map(lineOf), summary].join('\n'),
  );
  if (faults > 0) process.exitCode = 1;
}

async function check(scanners: Scanners, path: string): Promise<Verdict[]> {
  const stats = await stat(path).catch((error: unknown) => {
    throw new Refusal('not-found', `Cannot read ${path}: ${messageOf(error)}`);
  });
  if (!stats.isDirectory() && path.endsWith('.toml')) return [await checkSettings(path)];
  const folder = stats.isDirectory() ? path : dirname(path);
  const scan = scanners.get(basename(folder));
  const verdicts = scan
    ? checkEntries(await scan(folder), folder === path ? undefined : path)
    : folder === path
      ? await checkWorkspace(scanners, path)
      : undefined;
  if (verdicts && (folder === path || verdicts.length > 0)) return verdicts;
  const kinds = [...scanners.keys()].join(', ');
  const cause = `Flotilla reads only ${SETTINGS}, and YAML files in the folders ${kinds}`;
  return [[{ file: path, cause }]];
}

/** Nothing for a folder that is no workspace. */
async function checkWorkspace(scanners: Scanners, folder: string): Promise<Verdict[] | undefined> {
  const verdicts: Verdict[][] = [];
  for (const name of (await readdir(folder)).sort()) {
    const [path, meant] = [join(folder, name), nearest(name, scanners.keys())];
    if (name === SETTINGS || scanners.has(name)) verdicts.push(await check(scanners, path));
    else if (meant !== undefined && (await holdsYaml(path))) {
      verdicts.push([[{ file: path, cause: `this folder is not read; did you mean "${meant}"?` }]]);
    }
  }
  return verdicts.length > 0 ? verdicts.flat() : undefined;
}

async function holdsYaml(path: string): Promise<boolean> {
  return (await readdir(path).catch(() => [])).some((name) => YAML.test(name));
}

function checkEntries(rows: readonly FileRow<Named>[], only?: string): Verdict[] {
  const namesakes = Map.groupBy(rows, ({ name }) => name);
  return rows
    .filter(({ file }) => (only ?? file) === file)
    .map(({ file, name, error }) => {
      if (error !== undefined) return [problemIn(file, error.slice(basename(file).length))];
      const rival = namesakes.get(name)?.find((other) => other.file !== file);
      return rival
        ? [{ file, cause: `${basename(rival.file)} has the same name; rename one` }]
        : [];
    });
}

async function checkSettings(file: string): Promise<Verdict> {
  const { parseSettings } = await import('../wire/settings-parser.ts');
  try {
    const { warnings } = parseSettings(await readText(file), process.env);
    return warnings.map((warning) => ({ ...problemIn(file, warning), warning: true }));
  } catch (error) {
    return [problemIn(file, messageOf(error))];
  }
}

function problemIn(file: string, message: string): Problem {
  const [, line, cause = message] = PLACED.exec(message) ?? [];
  return { file, line: line === undefined ? undefined : Number(line), cause };
}

/** As compilers write it, so that editors can jump there. */
function lineOf({ file, line, cause, warning }: Problem): string {
  const place = file.startsWith(process.cwd() + sep) ? relative('.', file) : file;
  return `${place}${line === undefined ? '' : `:${line}`}: ${warning ? 'warning: ' : ''}${cause}`;
}
