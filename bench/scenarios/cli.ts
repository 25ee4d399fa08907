import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { homeAt } from '../../src-main/base/home.ts';
import { packageRoot } from '../../src-main/base/programs.ts';
import { writeEntries } from '../entries.ts';
import { ADDRESS, launch, temporaryFolder } from '../launch.ts';
import { inTurns, millisecondsOf } from '../rounds.ts';
import { fill } from './history.ts';
import type { Row, Scenario } from './scenario.ts';

const BIN = join(packageRoot, 'bin/flotilla.js');
const SMALL = { agents: 1, stored: 10 };
const LARGE = { agents: 200, stored: 100_000 };
const COMMANDS = [
  'ps',
  'agents',
  'history review',
  'logs ID',
  'registry list agents',
  'api status.get',
  'validate',
];

export const cli: Scenario = {
  title: 'Command line',
  run: async ({ rounds }) => [...(await rowsFor(SMALL, rounds)), ...(await rowsFor(LARGE, rounds))],
};

async function rowsFor({ agents, stored }: typeof SMALL, rounds: number): Promise<Row[]> {
  await using owned = new AsyncDisposableStack();
  const home = homeAt(await temporaryFolder(owned));
  await fill(home.database, stored);
  for (let number = 0; number < agents; number++) {
    await writeEntries(home.workspace, { [`agents/agent${number}`]: { command: ['never-run'] } });
  }
  const env = { ...process.env, FLOTILLA_HOME: home.root };
  await launch(owned, [BIN, 'serve', '--port', '0'], ADDRESS, env);
  const node = async (...args: string[]): Promise<string> =>
    (await promisify(execFile)(process.execPath, args, { env })).stdout;
  const newest = JSON.parse(await node(BIN, 'history', '--json')) as { items: [{ id: string }] };

  const rows: Row[] = [];
  for (const command of COMMANDS) {
    const args = command.replace('ID', newest.items[0].id).split(' ');
    const times = await inTurns(rounds, {
      bare: () => millisecondsOf(() => node('--eval', '')),
      flotilla: () => millisecondsOf(() => node(BIN, ...args)),
    });
    rows.push({
      work: `\`${command}\`; agents: ${agents}, stored: ${stored}`,
      unit: 'ms',
      figures: times.flotilla,
      against: 'Bare Node',
      baseline: times.bare,
      goal: { times: 2, plus: 50 },
    });
  }
  return rows;
}
