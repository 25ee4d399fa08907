import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promptBare, promptThrough, serve } from '../contestants/local.ts';
import { temporaryFolder } from '../launch.ts';
import { inTurns } from '../rounds.ts';
import type { Scenario } from './scenario.ts';

const COMMAND = [process.execPath, join(import.meta.dirname, '../programs/asking-agent.ts')];

export const gate: Scenario = {
  title: 'A permission request that the gate allows',
  async run({ rounds }) {
    await using owned = new AsyncDisposableStack();
    const cwd = await temporaryFolder(owned);
    const home = await temporaryFolder(owned);
    await mkdir(join(home, 'workspace/agents'), { recursive: true });
    const entry = JSON.stringify({ name: 'asking', command: COMMAND });
    await writeFile(join(home, 'workspace/agents/asking.yaml'), entry);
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
