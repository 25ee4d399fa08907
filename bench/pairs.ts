import { quantile } from './measure.ts';

interface Pair {
  readonly bare: () => Promise<number>;
  readonly flotilla: () => Promise<number>;
  readonly compare: (bare: number, flotilla: number) => number;
}

/** Times both in each round, in turns first. Gives their medians and the comparison's, with its range. */
export async function pairedRounds(rounds: number, pair: Pair): Promise<string[]> {
  const samples = { bare: [] as number[], flotilla: [] as number[] };
  for (let round = 0; round <= Math.ceil(rounds); round++) {
    const order = ['bare', 'flotilla'] as const;
    for (const name of round % 2 === 0 ? order : order.toReversed()) {
      const figure = await pair[name]();
      // Round 0 is the warm-up.
      if (round > 0) samples[name].push(figure);
    }
  }
  const compared = samples.bare.map((bare, round) =>
    pair.compare(bare, samples.flotilla[round] ?? NaN),
  );
  const at = (values: number[], share: number): string => quantile(values, share).toFixed(2);
  const range = `${at(compared, 0.5)} (${at(compared, 0)}–${at(compared, 1)})`;
  return [at(samples.bare, 0.5), at(samples.flotilla, 0.5), range];
}
