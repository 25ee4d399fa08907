import { checkHistory, serveForPeers } from '../contestants/flotilla.ts';
import { connectAgents } from '../contestants/primary.ts';
import { launch } from '../launch.ts';
import { rateOf } from '../measure.ts';
import { inTurns } from '../rounds.ts';
import type { Scenario } from './scenario.ts';

const OBSERVERS = 16;
const AGENTS = 2000;

export const crowd: Scenario = {
  title: 'Delegations among observers, and in a crowd of agents',
  async run({ rounds, seconds }) {
    await using owned = new AsyncDisposableStack();
    const [plain, watched, crowded] = [
      await serveForPeers(owned),
      await serveForPeers(owned),
      await serveForPeers(owned),
    ];
    const observers = ['bench/programs/observers.ts', watched.address, String(OBSERVERS)];
    await launch(owned, observers, /registered/);
    const byLabel = { workers: AGENTS - 1, target: { labels: { skill: 'echo' } } };
    const ask = {
      plain: await connectAgents(owned, plain.address),
      watched: await connectAgents(owned, watched.address),
      crowded: await connectAgents(owned, crowded.address, byLabel),
    };

    const rates = await inTurns(rounds, {
      plain: () => rateOf(ask.plain, seconds),
      watched: () => rateOf(ask.watched, seconds),
      crowded: () => rateOf(ask.crowded, seconds),
    });
    for (const { api } of [plain, watched, crowded]) await checkHistory(api);
    const common = { unit: 'a second', baseline: rates.plain };
    return [
      {
        ...common,
        work: `Delegations with ${OBSERVERS} observers, one of which never reads`,
        figures: rates.watched,
        against: 'None',
        goal: { atLeast: 0.5 },
      },
      {
        ...common,
        work: `Delegations by label among ${AGENTS} agents`,
        figures: rates.crowded,
        against: 'Two agents',
        goal: { atLeast: 0.8 },
      },
    ];
  },
};
