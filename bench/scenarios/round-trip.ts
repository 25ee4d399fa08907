import { setTimeout as rest } from 'node:timers/promises';
import { startA2a } from '../contestants/a2a.ts';
import { startFlotilla } from '../contestants/flotilla.ts';
import { startRelay } from '../contestants/relay.ts';
import { measure, quantile, type Contestant, type Load, type Sample } from '../measure.ts';
import { markdownTable } from '../table.ts';
import type { Effort, Scenario } from './scenario.ts';

const LOADS: readonly Load[] = [
  { kibibytes: 1, inFlight: 64 },
  { kibibytes: 1, inFlight: 1 },
  { kibibytes: 64, inFlight: 8 },
];
/** Lets one contestant finish its background work before the next is timed. */
const REST_MS = 300;
const HEADINGS = [
  'Load',
  'Through',
  'Tasks/s',
  'Median ms',
  'p99 ms',
  'Rate ÷ A2A',
  'Median ÷ A2A',
];

export const roundTrip: Scenario = {
  title: 'One task handed to an echo worker and answered',
  async run(effort) {
    await using owned = new AsyncDisposableStack();
    const baseline = await startA2a(owned);
    const flotilla = await startFlotilla(owned);
    const contestants = [flotilla, baseline, await startRelay(owned)];
    const rows: string[][] = [];
    for (const load of LOADS) {
      const samples = await interleave(contestants, load, effort);
      for (const [{ name }, own] of samples) {
        const label = `${load.kibibytes} KiB, ${load.inFlight} in flight`;
        rows.push([label, name, ...figuresOf(own, samples.get(baseline) ?? [])]);
      }
    }
    await flotilla.checkHistory();
    return markdownTable(HEADINGS, rows);
  },
};

/** Each round times every contestant, starting with a different one. Round 0 is the warm-up. */
async function interleave(
  contestants: readonly Contestant[],
  load: Load,
  { rounds, seconds }: Effort,
): Promise<Map<Contestant, Sample[]>> {
  const samples = new Map(contestants.map((contestant) => [contestant, [] as Sample[]]));
  for (let round = 0; round <= Math.ceil(rounds); round++) {
    const first = round % contestants.length;
    for (const contestant of [...contestants.slice(first), ...contestants.slice(0, first)]) {
      const sample = await measure(contestant, load, seconds);
      if (round > 0) samples.get(contestant)?.push(sample);
      await rest(REST_MS);
    }
  }
  return samples;
}

/** A ratio is taken within each round, so that a change in the machine's load cancels out. */
function figuresOf(own: readonly Sample[], baseline: readonly Sample[]): string[] {
  const median = (figure: keyof Sample): number =>
    quantile(
      own.map((sample) => sample[figure]),
      0.5,
    );
  const ratio = (figure: keyof Sample): string => {
    const ratios = own.map((sample, round) => sample[figure] / (baseline[round]?.[figure] ?? NaN));
    const [least, middle, most] = [0, 0.5, 1].map((at) => quantile(ratios, at).toFixed(2));
    return own === baseline ? '1' : `${middle} (${least}–${most})`;
  };
  return [
    median('rate').toFixed(0),
    median('median').toFixed(2),
    median('p99').toFixed(2),
    ratio('rate'),
    ratio('median'),
  ];
}
