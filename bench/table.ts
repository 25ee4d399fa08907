import { quantile } from './measure.ts';
import type { Goal, Row } from './scenarios/scenario.ts';

type Cells = readonly string[];

const HEADINGS = ['Work', 'Flotilla', 'Against', 'Ratio', 'Goal'];

export function tableOf(rows: readonly Row[]): string {
  return markdownTable(HEADINGS, rows.map(cellsOf));
}

export function markdownTable(headings: Cells, rows: readonly Cells[]): string {
  const lines = [headings, ...rows];
  const widths = headings.map((_, column) =>
    Math.max(...lines.map((cells) => cells[column]?.length ?? 0)),
  );
  return lines
    .toSpliced(
      1,
      0,
      widths.map((width) => '-'.repeat(width)),
    )
    .map((cells) => `| ${cells.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join(' | ')} |`)
    .join('\n');
}

function cellsOf(row: Row): string[] {
  const { work, unit, figures, against, baseline, goal } = row;
  const [least, middle, most] = [0, 0.5, 1].map((at) => digits(quantile(ratiosOf(row), at)));
  return [
    work,
    `${digits(median(figures))} ${unit}`,
    `${against}: ${digits(median(baseline))}`,
    `${middle} (${least}–${most})`,
    goal ? verdictOn(row, goal) : '',
  ];
}

function verdictOn(row: Row, goal: Goal): string {
  const judged = (wanted: string, met: boolean): string =>
    `${wanted}: ${met ? 'met' : '**missed**'}`;
  const ratio = median(ratiosOf(row));
  if ('atLeast' in goal) return judged(`≥ ${goal.atLeast}×`, ratio >= goal.atLeast);
  if ('atMost' in goal) return judged(`≤ ${goal.atMost}×`, ratio <= goal.atMost);
  const { times = 0, plus } = goal;
  const over = row.figures.map((figure, round) => figure - times * (row.baseline[round] ?? NaN));
  const share = times === 0 ? '' : `${times}× + `;
  return judged(`≤ ${share}${plus} ${row.unit}`, median(over) <= plus);
}

/** Taken within each round, so that a change in the machine's load cancels out. */
function ratiosOf({ figures, baseline }: Row): number[] {
  return figures.map((figure, round) => figure / (baseline[round] ?? NaN));
}

function median(values: readonly number[]): number {
  return quantile(values, 0.5);
}

function digits(value: number): string {
  return value.toFixed(value >= 100 ? 0 : value >= 10 ? 1 : 2);
}
