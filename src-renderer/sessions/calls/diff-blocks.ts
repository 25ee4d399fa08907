import { structuredPatch } from 'diff';
import type { FileDiff } from '../../../src-main/api/views.ts';

/** Past this many changed lines the search would stall the window, so both texts are shown whole. */
const MAX_EDIT_LENGTH = 1000;
const CONTEXT_LINES = 3;

/** Neighbouring lines of one kind are one block, so a long file costs few elements. */
export interface DiffBlock {
  readonly kind: 'added' | 'removed' | 'same' | 'gap';
  readonly lines: string[];
}

const KINDS: Partial<Record<string, DiffBlock['kind']>> = {
  '+': 'added',
  '-': 'removed',
  ' ': 'same',
};

function signed(sign: string, text: string): string[] {
  if (text === '') return [];
  return text
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => sign + line);
}

/** Each line starts with its sign. */
export function hunksOf(
  before: string,
  after: string,
  context = CONTEXT_LINES,
): { oldStart: number; newStart: number; lines: string[] }[] {
  const options = { context, maxEditLength: MAX_EDIT_LENGTH };
  const patch = structuredPatch('', '', before, after, undefined, undefined, options);
  if (patch) return patch.hunks;
  return [{ oldStart: 1, newStart: 1, lines: [...signed('-', before), ...signed('+', after)] }];
}

function unifiedLines(before: string, after: string): string[] {
  return hunksOf(before, after).flatMap(({ lines }, at) => (at === 0 ? lines : ['⋯', ...lines]));
}

export function diffBlocks({ before = '', after }: FileDiff): DiffBlock[] {
  const blocks: DiffBlock[] = [];
  for (const line of unifiedLines(before, after)) {
    const sign = line.charAt(0);
    // "\ No newline at end of file" is true of nearly every edit to a part of a file.
    if (sign === '\\') continue;
    const kind = KINDS[sign] ?? 'gap';
    if (blocks.at(-1)?.kind !== kind) blocks.push({ kind, lines: [] });
    blocks.at(-1)?.lines.push(`${sign} ${line.slice(1)}`);
  }
  return blocks;
}
