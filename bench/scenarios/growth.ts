import { quantile } from '../measure.ts';
import { inTurns, millisecondsOf } from '../rounds.ts';
import { AGENTS } from './growth/agents.ts';
import { CHANNELS } from './growth/channels.ts';
import { CONTENT } from './growth/content.ts';
import type { Feature, Round } from './growth/feature.ts';
import { startFleet } from './growth/fleet.ts';
import { GATE } from './growth/gate.ts';
import { LISTS } from './growth/lists.ts';
import { WORK } from './growth/work.ts';
import type { Effort, Row, Scenario } from './scenario.ts';

const GROWTH = 10;
/** A quick round is repeated for this share of the effort's seconds. */
const SHARE = 0.05;

const FEATURES = [...AGENTS, ...WORK, ...GATE, ...CHANNELS, ...LISTS, ...CONTENT];

export const growth: readonly Scenario[] = FEATURES.map((feature) => ({
  title: `Growth: ${feature.title(feature.usual * GROWTH)}`,
  run: (effort) => rowsOf(feature, effort),
}));

/** Each size has a fleet of its own, so that nothing else in it has grown. */
async function rowsOf(feature: Feature, { rounds, seconds }: Effort): Promise<Row[]> {
  await using owned = new AsyncDisposableStack();
  const takerAt = async (size: number): Promise<() => Promise<Map<string, number>>> => {
    const round = await feature.prepare((options) => startFleet(owned, options), size);
    return () => mediansOf(round, seconds * SHARE);
  };
  const { usual, tenfold } = await inTurns(rounds, {
    usual: await takerAt(feature.usual),
    tenfold: await takerAt(feature.usual * GROWTH),
  });
  return Array.from(usual[0]?.keys() ?? [], (way) => ({
    work: `${feature.title(feature.usual * GROWTH)}: ${way}`,
    unit: 'ms',
    figures: tenfold.map((times) => times.get(way) ?? NaN),
    against: 'A tenth',
    baseline: usual.map((times) => times.get(way) ?? NaN),
    goal: { atMost: GROWTH },
  }));
}

async function mediansOf(round: Round, seconds: number): Promise<Map<string, number>> {
  const times = new Map<string, number[]>();
  const end = performance.now() + seconds * 1000;
  do {
    await round(async (way, work) => {
      times.set(way, [...(times.get(way) ?? []), await millisecondsOf(work)]);
    });
  } while (performance.now() < end);
  return new Map(times.entries().map(([way, all]) => [way, quantile(all, 0.5)]));
}
