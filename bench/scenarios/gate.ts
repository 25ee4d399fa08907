import { homeAt } from '../../src-main/base/home.ts';
import { promptBare, promptThrough, serve } from '../contestants/local.ts';
import { programCommand, writeEntries } from '../entries.ts';
import { temporaryFolder } from '../launch.ts';
import { inTurns } from '../rounds.ts';
import type { Scenario } from './scenario.ts';

const COMMAND = programCommand('asking-agent');

export const gate: Scenario = {
  title: 'A permission request that the gate allows',
  async run({ rounds }) {
    await using owned = new AsyncDisposableStack();
    const cwd = await temporaryFolder(owned);
    const home = await temporaryFolder(owned);
    await writeEntries(homeAt(home).workspace, { 'agents/asking': { command: COMMAND } });
    const { api } = await serve(owned, { FLOTILLA_HOME: home });
    const times = await inTurns(rounds, {
      bare: async () => medianIn(await promptBare(COMMAND, { cwd, env: {} })),
      flotilla: async () => medianIn(await promptThrough(api, 'asking', cwd)),
    });
    return [
      {
        work: 'A permission request at the gate',
        unit: 'ms',
        figures: times.flotilla,
        against: 'Bare client',
        baseline: times.bare,
        goal: { times: 1, plus: 5 },
      },
    ];
  },
};

function medianIn(said: string): number {
  const median = /median=([\d.]+);/.exec(said)?.[1];
  if (median === undefined) throw new Error('the agent gave no figure');
  return Number(median);
}
