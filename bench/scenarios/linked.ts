import type { Lobby } from '../../src-main/api/views.ts';
import { NatsServer } from '../../tests/support/nats-server.ts';
import { until } from '../../tests/support/until.ts';
import { checkHistory, homeForPeers } from '../contestants/flotilla.ts';
import { serve, type Served } from '../contestants/local.ts';
import { connectAgents } from '../contestants/primary.ts';
import { writeEntries } from '../entries.ts';
import { measure, type Contestant, type Sample } from '../measure.ts';
import { NAMESPACE } from '../peer.ts';
import { inTurns } from '../rounds.ts';
import type { Scenario } from './scenario.ts';

const FLEETS = 10;
const IN_FLIGHT_EACH = 6;
const PATIENCE = { timeout: 30_000, interval: 100 };

/** Each fleet's primary gives its work to the next fleet's echo worker, all the way round. */
export const linked: Scenario = {
  title: 'Ten linked fleets',
  async run({ rounds, seconds }) {
    await using owned = new AsyncDisposableStack();
    const { url } = await owned.use(new NatsServer()).start();
    const fleets: (Served & Contestant)[] = [];
    for (let index = 0; index < FLEETS; index++) fleets.push(await joinRing(owned, url, index));
    await Promise.all(fleets.map((fleet) => until(() => hasMetAll(fleet), PATIENCE)));
    const [first] = fleets;
    if (!first) throw new Error('no fleet started');
    const atHome = { name: 'One fleet', ask: await connectAgents(owned, first.address) };

    const under = (inFlight: number, contestant: Contestant): Promise<Sample> =>
      measure(contestant, { kibibytes: 1, inFlight }, seconds);
    const samples = await inTurns(rounds, {
      all: async () => {
        const each = await Promise.all(fleets.map((fleet) => under(IN_FLIGHT_EACH, fleet)));
        return each.reduce((sum, { rate }) => sum + rate, 0);
      },
      pair: async () => (await under(IN_FLIGHT_EACH * FLEETS, first)).rate,
      across: async () => (await under(1, first)).median,
      within: async () => (await under(1, atHome)).median,
    });
    await checkHistory(first.api);
    return [
      {
        work: `Delegations among ${FLEETS} linked fleets, 1 KiB, ${IN_FLIGHT_EACH * FLEETS} in flight`,
        unit: 'a second',
        figures: samples.all,
        against: 'Between two of them',
        baseline: samples.pair,
      },
      {
        work: 'Median round trip over a link, 1 KiB',
        unit: 'ms',
        figures: samples.across,
        against: 'Within one fleet',
        baseline: samples.within,
      },
    ];
  },
};

async function joinRing(
  owner: AsyncDisposableStack,
  url: string,
  index: number,
): Promise<Served & Contestant> {
  const { root, workspace } = await homeForPeers(owner);
  const machine = `m${index}`;
  await writeEntries(workspace, { 'links/ring': { url, machine, share: [NAMESPACE] } });
  const served = await serve(owner, { FLOTILLA_HOME: root });
  const target = { name: `worker@m${(index + 1) % FLEETS}` };
  return { ...served, name: machine, ask: await connectAgents(owner, served.address, { target }) };
}

async function hasMetAll({ api }: Served): Promise<boolean> {
  const { roster } = await api<Lobby>('/lobby');
  const workers = roster.filter(({ kind, type }) => kind === 'linked' && type === 'worker');
  return workers.length === FLEETS - 1;
}
