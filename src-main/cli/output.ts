import { fstatSync } from 'node:fs';
import { printable, printableJson } from './printable.ts';

const JSON_INDENT = 2;
const GAP = '  ';
const MIN_LAST_COLUMN = 20;
/** An id's time and serial number, which no other id has. */
const SHORT_ID_LENGTH = 13;
const UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['m', 60_000],
] as const;

export interface Format {
  readonly json?: boolean;
}

export type Columns<Row> = Readonly<Record<string, (row: Row) => string | number | undefined>>;

/** A command's answer. */
export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

/** What the person should know, and a pipe should not carry. */
export function remark(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

/** For output without end: stops when nobody reads it any more, as after `| head`. */
export function exitWithReader(): void {
  process.stdout.once('error', () => process.exit());
}

export function printJson(data: unknown): void {
  print(printableJson(data, JSON_INDENT));
}

/** A file from the API: exact when stdout is a file, and printable wherever it may reach a terminal. */
export function printFile(text: string, type = ''): void {
  if (fstatSync(process.stdout.fd).isFile()) process.stdout.write(text);
  else if (type.startsWith('application/json')) printJson(JSON.parse(text || 'null'));
  else print(text.replace(/\r?\n$/, ''));
}

/** The data as the API gave it with `--json`, and otherwise the words. */
export function report({ json }: Format, data: unknown, words: string): void {
  if (json) printJson(data);
  else print(words);
}

export function reportList<Row>(
  { json }: Format,
  data: { readonly items: readonly Row[] },
  columns: Columns<Row>,
  whenEmpty: string,
): void {
  if (json) printJson(data);
  else if (data.items.length === 0) remark(whenEmpty);
  else print(table(data.items, columns));
}

/** A row is one line. On a terminal, its last cell is cut to fit. */
function table<Row>(rows: readonly Row[], columns: Columns<Row>): string {
  const cellsOf = (row: Row): string[] =>
    Object.values(columns).map((cell) => oneLine(String(cell(row) ?? '-')));
  const lines = [Object.keys(columns), ...rows.map(cellsOf)];
  const widths = Object.keys(columns).map((_, index) =>
    lines.reduce((widest, cells) => Math.max(widest, cells[index]?.length ?? 0), 0),
  );
  const room = process.stdout.isTTY ? process.stdout.columns : Infinity;
  const lineOf = (cells: string[]): string => {
    const last = cells.pop() ?? '';
    const start = cells.map((cell, index) => cell.padEnd(widths[index] ?? 0) + GAP).join('');
    return (start + fit(last, Math.max(MIN_LAST_COLUMN, room - start.length))).trimEnd();
  };
  return lines.map(lineOf).join('\n');
}

export function oneLine(text: string): string {
  return printable(text.replace(/[\r\n\t]+/g, ' '));
}

export function fit(text: string, width: number): string {
  return text.length <= width ? text : `${text.slice(0, width - 1).toWellFormed()}…`;
}

export function indented(text: string): string {
  return text.replace(/^/gm, '    ');
}

export function short(id: string): string {
  return id.slice(0, SHORT_ID_LENGTH);
}

/** Without the namespace that goes without saying. */
export function bare(agent: string): string {
  return agent.replace(/^local\//, '');
}

export function duration(milliseconds: number): string {
  const [unit, size] = UNITS.find(([, size]) => milliseconds >= size) ?? ['s', 1000];
  return `${Math.max(0, Math.floor(milliseconds / size))}${unit}`;
}

export function age(time: number): string {
  return duration(Date.now() - time);
}
