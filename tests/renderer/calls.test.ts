import { describe, expect, it } from 'vitest';
import { diffBlocks } from '../../src-renderer/sessions/calls/diff-blocks.ts';
import { pathFrom, revealHidden } from '../../src-renderer/sessions/calls/faithful.ts';

const lines = (count: number, word: string) =>
  Array.from({ length: count }, (_, index) => `${word} ${index}\n`).join('');

describe('a diff', () => {
  it('shows a new file whole', () => {
    expect(diffBlocks({ path: 'a', after: 'one\ntwo' })).toEqual([
      { kind: 'added', lines: ['+ one', '+ two'] },
    ]);
  });

  it('skips only unchanged lines, and marks the gap', () => {
    const before = lines(30, 'line');
    const after = before.replace('line 0\n', 'first\n').replace('line 29\n', '');
    const blocks = diffBlocks({ path: 'a', before, after });
    expect(blocks.map(({ kind }) => kind).join(' ')).toBe('removed added same gap same removed');
    expect(blocks.at(-1)?.lines).toEqual(['- line 29']);
  });

  it('loses no line of a rewrite that is too large to compare', () => {
    const blocks = diffBlocks({ path: 'a', before: lines(5000, 'old'), after: lines(4000, 'new') });
    expect(blocks.map(({ kind, lines }) => [kind, lines.length])).toEqual([
      ['removed', 5000],
      ['added', 4000],
    ]);
  });
});

describe('what the person approves', () => {
  it('has its invisible characters spelled out', () => {
    expect(revealHidden('ls \u202Etxt\u001B[8m\rrm')).toBe('ls ‹U+202E›txt‹U+001B›[8m‹U+000D›rm');
  });

  it('keeps tabs, line ends and other scripts', () => {
    expect(revealHidden('a\tb\r\n船\n')).toBe('a\tb\r\n船\n');
  });

  it('has a path shortened only inside the folder', () => {
    expect(pathFrom('/code/app', '/code/app/src/a.ts')).toBe('src/a.ts');
    expect(pathFrom('/code/app', '/code/app-old/a.ts')).toBe('/code/app-old/a.ts');
  });
});
