import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Needles } from '../../src-main/base/needles.ts';

const unit = fc.constantFrom('a', 'b', '\0', '語', '🚢');

test.each([4, 6, 20, 40])(
  'finds exactly the needles of %i or more in a text',
  async (minLength) => {
    const agrees = fc.property(
      fc.uniqueArray(fc.string({ unit, minLength, maxLength: minLength + 10 }), { minLength: 2 }),
      fc.array(fc.oneof(fc.nat(), fc.string({ unit, maxLength: 30, size: 'max' }))),
      (words, parts) => {
        const text = parts
          .map((part) => (typeof part === 'number' ? words[part % words.length] : part))
          .join('');
        const needles = new Needles();
        for (const word of words) needles.add(word);
        needles.remove(words[0]!);
        const included = words.slice(1).filter((word) => text.includes(word));
        expect(needles.foundIn(text).sort()).toEqual(included.sort());
      },
    );
    await fc.assert(agrees, { seed: 1, numRuns: 300 });
  },
);
