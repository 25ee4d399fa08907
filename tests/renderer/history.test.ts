import { expect, it } from 'vitest';
import { duration } from '../../src-renderer/ui/words.ts';
import { cost, percentage } from '../../src-renderer/history/figures.ts';
import { marked } from '../../src-renderer/history/runs/marked.ts';

it('marks the words of a search, whatever else was typed', () => {
  expect(marked('Edit src/Auth.ts', 'auth.ts (*')).toEqual(['Edit src/', 'Auth.ts', '']);
  expect(marked('authXts', 'auth.ts')).toEqual(['authXts']);
  expect(marked('a + b', '"a +" [')).toEqual(['', 'a +', ' b']);
});

it('never rounds a figure into a claim that is false', () => {
  expect([null, 0, 0.001, 1.5].map(cost)).toEqual(['unknown', '$0.00', '<$0.01', '$1.50']);
  expect([0.999, 0.29, 1].map(percentage)).toEqual(['99%', '29%', '100%']);
  expect([12, 1500, 119_900].map(duration)).toEqual(['12 ms', '1.5 s', '2 m 0 s']);
});
