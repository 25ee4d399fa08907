import { startA2a } from '../contestants/a2a.ts';
import { checkHistory, serveForPeers } from '../contestants/flotilla.ts';
import { startNats } from '../contestants/nats.ts';
import { connectAgents } from '../contestants/primary.ts';
import { startRelay } from '../contestants/relay.ts';
import { FULL_LOAD, measure, type Load } from '../measure.ts';
import { inTurns } from '../rounds.ts';
import type { Goal, Row, Scenario } from './scenario.ts';

const RIVALS = ['a2a', 'relay', 'nats'] as const;

interface Race {
  readonly load: Load;
  readonly figure: 'rate' | 'median';
  readonly goals: Partial<Record<(typeof RIVALS)[number], Goal>>;
}

const RACES: readonly Race[] = [
  { load: FULL_LOAD, figure: 'rate', goals: { a2a: { atLeast: 4 }, relay: { atLeast: 0.75 } } },
  { load: { kibibytes: 1, inFlight: 1 }, figure: 'median', goals: { a2a: { atMost: 0.5 } } },
  { load: { kibibytes: 64, inFlight: 8 }, figure: 'rate', goals: { a2a: { atLeast: 1.5 } } },
];

export const roundTrip: Scenario = {
  title: 'A round trip to an echo worker',
  async run({ rounds, seconds }) {
    await using owned = new AsyncDisposableStack();
    const { address, api } = await serveForPeers(owned);
    const flotilla = { name: 'Flotilla', ask: await connectAgents(owned, address) };
    const rivals = {
      a2a: await startA2a(owned),
      relay: await startRelay(owned),
      nats: await startNats(owned),
    };

    const rows: Row[] = [];
    for (const { load, figure, goals } of RACES) {
      const samples = await inTurns(rounds, {
        flotilla: () => measure(flotilla, load, seconds),
        a2a: () => measure(rivals.a2a, load, seconds),
        relay: () => measure(rivals.relay, load, seconds),
        nats: () => measure(rivals.nats, load, seconds),
      });
      const what = figure === 'rate' ? 'Delegations' : 'Median round trip';
      for (const rival of RIVALS) {
        rows.push({
          work: `${what}, ${load.kibibytes} KiB, ${load.inFlight} in flight`,
          unit: figure === 'rate' ? 'a second' : 'ms',
          figures: samples.flotilla.map((sample) => sample[figure]),
          against: rivals[rival].name,
          baseline: samples[rival].map((sample) => sample[figure]),
          goal: goals[rival],
        });
      }
    }
    await checkHistory(api);
    return rows;
  },
};
