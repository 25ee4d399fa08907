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

function unifiedLines(before: string, after: string): string[] {
  const patch = structuredPatch('', '', before, after, undefined, undefined, {
    context: CONTEXT_LINES,
    maxEditLength: MAX_EDIT_LENGTH,
  });
  if (!patch) return [...signed('-', before), ...signed('+', after)];
  return patch.hunks.flatMap(({ lines }, index) => (index === 0 ? lines : ['⋯', ...lines]));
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
