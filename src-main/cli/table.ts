import { fit, oneLine } from './words.ts';

const GAP = '  ';
const MIN_LAST_COLUMN = 20;

export type Columns<Row> = Readonly<Record<string, (row: Row) => string | number | undefined>>;

/** A row is one line. On a terminal, its last cell is cut to fit. */
export function table<Row>(rows: readonly Row[], columns: Columns<Row>): string {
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
