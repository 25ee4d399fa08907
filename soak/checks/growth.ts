import type { Weight } from '../programs/preload.ts';

const KIB = 1024;
export const MIB = 1024 * KIB;

/** Memory grows as code is loaded, so these first rounds of a process set no ceiling. */
const WARM_UP_ROUNDS = 2;
const SPARE_DATA_BYTES = 1.5 * MIB;
/** Bounded lists that take hours to fill, such as an outside agent's 4096 handles, add less than this. */
const DATA_BYTES_A_ROUND = 128 * KIB;
/** Room for SQLite's cache, the garbage of history's thread, and what malloc does not give back. */
const SPARE_RESIDENT_BYTES = 64 * MIB;

export type Memory = Pick<Weight, 'dataBytes' | 'residentBytes'>;

/** The most that a process may hold, given what it held after each of its earlier rounds. */
export function ceilingAfter(rounds: readonly Memory[]): Memory {
  const warm = rounds.slice(WARM_UP_ROUNDS);
  // Every round sets one, so that memory which was freed since makes no room for a leak.
  const data = warm.map(({ dataBytes }, at) => dataBytes + (warm.length - at) * DATA_BYTES_A_ROUND);
  return {
    dataBytes: Math.min(...data) + SPARE_DATA_BYTES,
    residentBytes: (warm[0]?.residentBytes ?? Infinity) + SPARE_RESIDENT_BYTES,
  };
}
