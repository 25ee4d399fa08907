import { printable, printableJson } from './printable.ts';
import { table, type Columns } from './table.ts';

const JSON_INDENT = 2;

export interface Format {
  readonly json?: boolean;
}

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
