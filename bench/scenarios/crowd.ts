import { checkHistory, serveForPeers } from '../contestants/flotilla.ts';
import type { Served } from '../contestants/local.ts';
import { connectAgents, type Agents } from '../contestants/primary.ts';
import { launch } from '../launch.ts';
import { rateOf } from '../measure.ts';
import { inTurns } from '../rounds.ts';
import type { Row, Scenario } from './scenario.ts';

const OBSERVERS = 16;
const AGENTS = 2000;

export const crowd: Scenario = {
  title: 'Delegations among observers, and in a crowd of agents',
  async run({ rounds, seconds }) {
    await using owned = new AsyncDisposableStack();
    const fleets: Served[] = [];
    const rateIn = async (agents?: Agents): Promise<() => Promise<number>> => {
      const fleet = await serveForPeers(owned);
      fleets.push(fleet);
      const ask = await connectAgents(owned, fleet.address, agents);
      return () => rateOf(ask, seconds);
    };
    const workers = AGENTS - 1;
    const takers = {
      watched: await rateIn(),
      plain: await rateIn(),
      oneMatch: await rateIn({ workers, target: { labels: { skill: 'echo', seat: '1000' } } }),
      allMatch: await rateIn({ workers, target: { labels: { skill: 'echo' } } }),
    };
    const watchedAt = fleets[0]?.address ?? '';
    await launch(owned, ['bench/programs/observers.ts', watchedAt, `${OBSERVERS}`], /registered/);

    const rates = await inTurns(rounds, takers);
    for (const { api } of fleets) await checkHistory(api);
    const rowOf = (what: string, figures: number[], atLeast: number): Row => ({
      work: `Delegations ${what}`,
      unit: 'a second',
      figures,
      against: 'Two agents alone',
      baseline: rates.plain,
      goal: { atLeast },
    });
    return [
      rowOf(`with ${OBSERVERS} observers, one of which never reads`, rates.watched, 0.5),
      rowOf(`among ${AGENTS} agents, by labels that one has`, rates.oneMatch, 0.8),
      rowOf(`among ${AGENTS} agents, by a label that all have`, rates.allMatch, 0.8),
    ];
  },
};
