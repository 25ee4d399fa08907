import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as rest } from 'node:timers/promises';
import type { Lobby } from '../../src-main/api/views.ts';
import { checkHistory, homeForPeers } from '../contestants/flotilla.ts';
import { serve, type Served } from '../contestants/local.ts';
import { connectAgents } from '../contestants/primary.ts';
import { ADDRESS, launchProgram } from '../launch.ts';
import { measure, type Contestant, type Sample } from '../measure.ts';
import { NAMESPACE } from '../peer.ts';
import { inTurns } from '../rounds.ts';
import type { Scenario } from './scenario.ts';

const FLEETS = 10;
const IN_FLIGHT_EACH = 6;
const MEETING_TRIES = 300;
const MEETING_POLL_MS = 100;

/** Each fleet's primary gives its work to the next fleet's echo worker, all the way round. */
export const linked: Scenario = {
  title: 'Ten linked fleets',
  async run({ rounds, seconds }) {
    await using owned = new AsyncDisposableStack();
    const nats = ['nats-server', '--addr', '127.0.0.1', '--port', '-1'];
    const PATH = `${process.env.PATH}:/usr/sbin`;
    const url = `nats://${await launchProgram(owned, nats, ADDRESS, { PATH })}`;
    const fleets: (Served & Contestant)[] = [];
    for (let index = 0; index < FLEETS; index++) fleets.push(await joinRing(owned, url, index));
    await Promise.all(fleets.map(untilAllHaveMet));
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
  await mkdir(join(workspace, 'links'));
  const entry = JSON.stringify({ url, machine, share: [NAMESPACE] });
  await writeFile(join(workspace, 'links/ring.yaml'), entry);
  const served = await serve(owner, { FLOTILLA_HOME: root });
  const target = { name: `worker@m${(index + 1) % FLEETS}` };
  return { ...served, name: machine, ask: await connectAgents(owner, served.address, { target }) };
}

async function untilAllHaveMet({ api, name }: Served & Contestant): Promise<void> {
  for (let tries = 0; tries < MEETING_TRIES; tries++) {
    const { roster } = await api<Lobby>('/lobby');
    const workers = roster.filter(({ kind, type }) => kind === 'linked' && type === 'worker');
    if (workers.length === FLEETS - 1) return;
    await rest(MEETING_POLL_MS);
  }
  throw new Error(`${name} did not meet all the other fleets`);
}
