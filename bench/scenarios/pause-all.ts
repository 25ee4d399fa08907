import { setTimeout as rest } from 'node:timers/promises';
import type { SessionView } from '../../src-main/api/views.ts';
import { scriptedAgentCommand } from '../../tests/support/agents/index.ts';
import { until } from '../../tests/support/until.ts';
import { serveForPeers } from '../contestants/flotilla.ts';
import { connectAgents } from '../contestants/primary.ts';
import { rateOf } from '../measure.ts';
import { inTurns, millisecondsOf } from '../rounds.ts';
import type { Scenario } from './scenario.ts';

const SESSIONS = 50;
const PATIENCE = { timeout: 120_000, interval: 200 };

export const pauseAll: Scenario = {
  title: `Pause all, with ${SESSIONS} sessions`,
  async run({ rounds, seconds }) {
    await using owned = new AsyncDisposableStack();
    const { address, api } = await serveForPeers(owned);
    const ask = await connectAgents(owned, address);
    await api('/agents', { name: 'busy', command: scriptedAgentCommand, maxSessions: SESSIONS });
    for (let count = 0; count < SESSIONS; count++) {
      await api('/sessions', { agent: 'busy', prompt: 'hang' });
    }
    const all = async (holds: (session: SessionView) => boolean): Promise<boolean> =>
      (await api<{ items: SessionView[] }>('/sessions')).items.filter(holds).length === SESSIONS;
    await until(() => all(({ state }) => state === 'running'), PATIENCE);

    // The gates close before the request is answered, so its whole time is an upper bound.
    const timePause = async (): Promise<number> => {
      await rest(seconds * 500);
      const time = await millisecondsOf(() => api('/pause-all', {}));
      if (!(await all(({ pauseRequested }) => pauseRequested))) throw new Error('a gate is open');
      await api('/resume-all', {});
      return time;
    };
    const times = await inTurns(rounds, {
      idle: timePause,
      loaded: async () => (await Promise.all([timePause(), rateOf(ask, seconds)]))[0],
    });
    return [
      {
        work: `Pause all until ${SESSIONS} gates are closed, wire at full load`,
        unit: 'ms',
        figures: times.loaded,
        against: 'Wire idle',
        baseline: times.idle,
        goal: { plus: 50 },
      },
    ];
  },
};
