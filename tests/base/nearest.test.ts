import { expect, test } from 'vitest';
import { nearest } from '../../src-main/base/nearest.ts';

test.each([
  ['aproval', 'approval'],
  ['MAX_SESSIONS', 'maxSessions'],
  ['cdw', 'cwd'],
  ['temperature', undefined],
])('%s suggests %s', (word, meant) => {
  expect(nearest(word, ['approval', 'maxSessions', 'cwd'])).toBe(meant);
});
