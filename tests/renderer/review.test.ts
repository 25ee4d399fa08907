import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { rowsOf } from '../../src-renderer/threads/review/lines.ts';

const file = fc.array(fc.constantFrom('a', 'b', 'c', '', 'd\r'), { maxLength: 40, size: 'max' });
const text = (lines: string[]) => lines.map((line) => `${line}\n`).join('');

test('every line has the number that it has in its file, and the rest are counted', async () => {
  const property = fc.property(file, file, fc.boolean(), (before, after, whole) => {
    const rows = rowsOf({ before: text(before), after: text(after) }, { split: true, whole });
    let passed = 0;
    for (const row of rows) {
      if (typeof row === 'number') {
        expect(whole).toBe(false);
        passed += row;
        continue;
      }
      const [left, right] = row;
      if (left) expect([left.was, left.quote]).toEqual([passed + 1, before[passed++]]);
      if (right) expect(right.quote).toBe(after[right.line - 1]);
    }
    if (rows.length > 0) expect(passed).toBe(before.length);
  });
  await fc.assert(property, { seed: 6 });
});
