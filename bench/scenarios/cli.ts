import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdir, mkdtempDisposable, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { homeAt } from '../../src-main/base/home.ts';
import { serveLocalAgents } from '../contestants/local.ts';
import { pairedRounds } from '../pairs.ts';
import { markdownTable } from '../table.ts';
import { fill } from './history.ts';
import type { Scenario } from './scenario.ts';

const ROOT = join(import.meta.dirname, '../..');
/** The budget is twice the start-up time of bare Node, plus this. */
const ALLOWANCE_MS = 50;
const SIZES = [
  { agents: 1, stored: 10 },
  { agents: 200, stored: 100_000 },
] as const;

export const cli: Scenario = {
  title: 'Commands against the start-up of bare Node',
  async run({ rounds }) {
    const rows: string[][] = [];
    for (const size of SIZES) rows.push(...(await rowsFor(size, rounds)));
    const figures = ['Bare Node ms', 'Command ms', 'Ratio', 'Share of budget'];
    return markdownTable(['Command', 'Agents', 'Stored', ...figures], rows);
  },
};

async function rowsFor(
  { agents, stored }: (typeof SIZES)[number],
  rounds: number,
): Promise<string[][]> {
  await using owned = new AsyncDisposableStack();
  const home = homeAt(owned.use(await mkdtempDisposable(join(tmpdir(), 'flotilla-bench-'))).path);
  await fill(home.database, stored);
  await mkdir(join(home.workspace, 'agents'), { recursive: true });
  for (let number = 0; number < agents; number++) {
    await writeFile(join(home.workspace, `agents/agent${number}.yaml`), 'command: [never-run]');
  }
  const env = { FLOTILLA_HOME: home.root, FLOTILLA_ADMIN_KEY: randomUUID() };
  const api = await serveLocalAgents(owned, env);
  const { items } = await api<{ items: { id: string }[] }>('/delegations?limit=1');

  const time = async (args: string[]): Promise<number> => {
    const start = performance.now();
    await promisify(execFile)(process.execPath, args, {
      cwd: ROOT,
      env: { ...process.env, ...env },
    });
    return performance.now() - start;
  };
  const commands = [
    '--help',
    'ps',
    'agents',
    'inbox',
    'history review',
    'logs ID',
    'registry list agents',
    'api status.get',
    'validate',
  ];
  const rows: string[][] = [];
  for (const command of commands) {
    const args = command.replace('ID', items[0]?.id ?? '').split(' ');
    const [bare = '', own = '', ratio = ''] = await pairedRounds(rounds, {
      bare: () => time(['--eval', '']),
      flotilla: () => time(['bin/flotilla.js', ...args]),
      compare: (node, flotilla) => flotilla / node,
    });
    const share = Number(own) / (2 * Number(bare) + ALLOWANCE_MS);
    rows.push([
      `\`${command}\``,
      String(agents),
      String(stored),
      bare,
      own,
      ratio,
      share.toFixed(2),
    ]);
  }
  return rows;
}
