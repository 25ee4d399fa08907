import { mkdir, mkdtempDisposable, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promptBare, promptThrough, serveLocalAgents } from '../contestants/local.ts';
import { pairedRounds } from '../pairs.ts';
import { markdownTable } from '../table.ts';
import type { Scenario } from './scenario.ts';

const COMMAND = [process.execPath, join(import.meta.dirname, '../programs/asking-agent.ts')];

export const gate: Scenario = {
  title: 'A permission request that the gate allows',
  async run({ rounds }) {
    await using owned = new AsyncDisposableStack();
    const cwd = owned.use(await mkdtempDisposable(join(tmpdir(), 'flotilla-bench-'))).path;
    const home = owned.use(await mkdtempDisposable(join(tmpdir(), 'flotilla-bench-'))).path;
    await mkdir(join(home, 'workspace/agents'), { recursive: true });
    const entry = JSON.stringify({ name: 'asking', command: COMMAND });
    await writeFile(join(home, 'workspace/agents/asking.yaml'), entry);
    const api = await serveLocalAgents(owned, { FLOTILLA_HOME: home });
    const figures = await pairedRounds(rounds, {
      bare: async () => medianIn(await promptBare(COMMAND, { cwd, env: {} })),
      flotilla: async () => medianIn(await promptThrough(api, 'asking', cwd)),
      compare: (bare, flotilla) => flotilla - bare,
    });
    return markdownTable(['Bare client ms', 'Flotilla ms', 'Added ms'], [figures]);
  },
};

function medianIn(said: string): number {
  const median = /median=([\d.]+);/.exec(said)?.[1];
  if (median === undefined) throw new Error('the agent gave no figure');
  return Number(median);
}
