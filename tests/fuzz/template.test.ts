import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fill, placeholdersIn } from '../../src-main/rituals/template.ts';
import { effort } from './effort.ts';

const SIGNS = ['{', '}', '{{', '}}', '{{a}}', '$&', '$1', "$'", '\\', ' ', '\n', 'a', '__proto__'];
const text = fc.string({ unit: fc.constantFrom(...SIGNS, '😀') });
const prose = text.map((given) => given.replace(/[{}]/g, ''));

test('values arrive in their places, letter for letter, and are never expanded', async () => {
  await fc.assert(
    fc.property(fc.array(fc.tuple(prose, text)), prose, (pieces, end) => {
      const template = pieces.map(([before], index) => `${before}{{ ${index}}}`).join('') + end;
      const filled = fill(template, (name) => pieces[Number(name)]![1]);
      expect(filled).toBe(pieces.flat().join('') + end);
    }),
    effort(500),
  );
});

test('the names that are checked are the names that are filled in', async () => {
  await fc.assert(
    fc.property(text, (template) => {
      const asked: string[] = [];
      const filled = fill(template, (name) => `\0${asked.push(name)}`);
      expect(asked).toEqual(placeholdersIn(template));
      if (asked.length === 0) expect(filled).toBe(template);
    }),
    effort(500),
  );
});
