import { expect, test } from 'vitest';
import { ceilingAfter, MIB } from '../../soak/checks/growth.ts';

/** The second half of a 30-minute soak. */
const ROUNDS = 19;
const ROUNDS_IN_TEN_MINUTES = 13;

const usual = (round: number) => 30 + round / 10;

function overflows(dataMib: (round: number) => number, residentMib = (_round: number) => 160) {
  const rounds = Array.from({ length: ROUNDS }, (_, round) => ({
    dataBytes: dataMib(round) * MIB,
    residentBytes: residentMib(round) * MIB,
  }));
  return rounds.some(({ dataBytes, residentBytes }, round) => {
    const most = ceilingAfter(rounds.slice(0, round));
    return dataBytes > most.dataBytes || residentBytes > most.residentBytes;
  });
}

test('a leak of 3 MiB in ten minutes is over the ceiling, even if more was freed once', () => {
  const leaking = (round: number) => usual(round) + (3 * round) / ROUNDS_IN_TEN_MINUTES;
  expect(overflows(leaking)).toBe(true);
  expect(overflows((round) => leaking(round) - (round > 3 ? 4 : 0))).toBe(true);
});

test('so is a leak outside the heap', () => {
  const leaking = (round: number) => 160 + (77 * round) / ROUNDS_IN_TEN_MINUTES;
  expect(overflows(() => 30, leaking)).toBe(true);
});

test('warming up, and lists that fill slowly, are not', () => {
  expect(overflows((round) => (round < 2 ? 20 : usual(round)))).toBe(false);
});
