import { launchApp } from '../../tests/support/desktop.ts';
import { checkHistory, homeForPeers } from '../contestants/flotilla.ts';
import { servedBy } from '../contestants/local.ts';
import { connectAgents } from '../contestants/primary.ts';
import { rateOf } from '../measure.ts';
import { inTurns } from '../rounds.ts';
import type { Scenario } from './scenario.ts';

export const windowOpen: Scenario = {
  title: 'Delegations with the window open',
  async run({ rounds, seconds }) {
    await using owned = new AsyncDisposableStack();
    const open = owned.use(await launchApp({ home: await homeForPeers(owned) }));
    const closed = owned.use(await launchApp({ home: await homeForPeers(owned) }));
    await closed.page.close();
    const ask = {
      open: await connectAgents(owned, servedBy(open).address),
      closed: await connectAgents(owned, servedBy(closed).address),
    };

    const rates = await inTurns(rounds, {
      open: () => rateOf(ask.open, seconds),
      closed: () => rateOf(ask.closed, seconds),
    });
    await open.page.getByText('completed').first().waitFor();
    await checkHistory(servedBy(open).api);
    return [
      {
        work: 'Delegations with the Lobby open',
        unit: 'a second',
        figures: rates.open,
        against: 'Window closed',
        baseline: rates.closed,
        goal: { atLeast: 0.8 },
      },
    ];
  },
};
