import type { LineComment } from '../../../src-main/api/review.ts';
import { hunksOf } from '../../sessions/calls/diff-blocks.ts';

export interface Line extends Pick<LineComment, 'side' | 'line' | 'quote'> {
  readonly kind: 'added' | 'removed' | 'same';
  /** Its number in the file as it was, unless it was added. */
  readonly was?: number;
  /** It is the last of its file, and has no line end. */
  unended?: boolean;
}

/** One line across the width, or a line of each side; or a count of the lines that are left out. */
export type DiffRow = readonly (Line | undefined)[] | number;

export function rowsOf(
  { before = '', after = '' }: { before?: string; after?: string },
  { split, whole }: { split: boolean; whole: boolean },
): DiffRow[] {
  let shownTo = 0;
  const hunks = hunksOf(before, after, whole ? Infinity : undefined).flatMap((hunk): DiffRow[] => {
    const lines = numbered(hunk);
    const skipped = hunk.oldStart - 1 - shownTo;
    shownTo = lines.findLast(({ was }) => was)?.was ?? shownTo;
    const rows = split ? sideBySide(lines) : lines.map((line) => [line]);
    return skipped > 0 ? [skipped, ...rows] : rows;
  });
  const rest = before.replace(/\n$/, '').split('\n').length - shownTo;
  return shownTo > 0 && rest > 0 ? [...hunks, rest] : hunks;
}

function numbered({ oldStart, newStart, lines }: ReturnType<typeof hunksOf>[number]): Line[] {
  let [was, now] = [oldStart, newStart];
  const result: Line[] = [];
  for (const signed of lines) {
    const [sign, quote, last] = [signed.charAt(0), signed.slice(1), result.at(-1)];
    if (sign === '+') result.push({ kind: 'added', side: 'after', line: now++, quote });
    if (sign === '-')
      result.push({ kind: 'removed', side: 'before', line: was, was: was++, quote });
    if (sign === ' ') result.push({ kind: 'same', side: 'after', line: now++, was: was++, quote });
    if (sign === '\\' && last && last.kind !== 'same') last.unended = true;
  }
  return result;
}

/** Added lines stand beside the removed ones that they follow. */
function sideBySide(lines: readonly Line[]): DiffRow[] {
  const rows: [Line | undefined, Line | undefined][] = [];
  let firstFree = 0;
  for (const line of lines) {
    if (line.kind === 'same') firstFree = rows.push([line, line]);
    else if (line.kind === 'removed') rows.push([line, undefined]);
    else (rows[firstFree++] ??= [undefined, undefined])[1] = line;
  }
  return rows;
}
