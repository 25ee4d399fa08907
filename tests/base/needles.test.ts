import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Needles } from '../../src-main/base/needles.ts';

test('finds exactly the needles that a text includes', async () => {
  const unit = fc.constantFrom('a', 'b', '\0', '語', '🚢');
  const agrees = fc.property(
    fc.uniqueArray(fc.string({ unit, minLength: 3, maxLength: 5 })),
    fc.string({ unit, maxLength: 200, size: 'max' }),
    (words, text) => {
      const needles = new Needles(3);
      for (const word of words) needles.add(word);
      const included = words.filter((word) => text.includes(word));
      expect(needles.foundIn(text).sort()).toEqual(included.sort());
    },
  );
  await fc.assert(agrees, { seed: 1, numRuns: 500 });
});
