import { expect, test } from 'vitest';
import type { Delegation } from '../../src-main/plane/delegation.ts';
import { Generations, MAX_GENERATIONS } from '../../src-main/rituals/channels/generations.ts';

const MINUTE = 60_000;

test('work that is left paused does not shelter a loop for ever', () => {
  const generations = new Generations();
  generations.add({ startedAt: 0 } as Delegation, 1);
  let generation = 0;
  for (let at = MINUTE; at < 75 * MINUTE; at += MINUTE) {
    generation = generations.generationAt(at);
    generations.add({ startedAt: at, endedAt: at + MINUTE } as Delegation, generation);
  }
  expect(generation).toBeGreaterThan(MAX_GENERATIONS);
});
