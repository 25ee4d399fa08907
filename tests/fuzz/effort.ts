const { FUZZ_SEED = '8', FUZZ_TIMES = '1' } = process.env;

/** Seeded and quick. `FUZZ_SEED=1 FUZZ_TIMES=50` searches elsewhere, and for longer. */
export const effort = (runs: number) => ({
  seed: Number(FUZZ_SEED),
  numRuns: runs * Number(FUZZ_TIMES),
});
