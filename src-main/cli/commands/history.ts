import { Option, type Command } from 'commander';
import type { AgentHealth, DelegationPage } from '../../api/views.ts';
import { delegationOf, findWork } from '../lookup.ts';
import { remark, reportList, type Format } from '../output.ts';
import { printFile } from '../print-file.ts';
import { command } from '../program.ts';
import { get, route, send, type Items } from '../request.ts';
import { age, bare, duration, short } from '../words.ts';

const PERCENT = 100;

interface SearchOptions extends Format {
  readonly csv?: boolean;
  readonly before?: string;
}

export function addHistoryCommands(program: Command): void {
  command(
    program,
    'history [words...]',
    'search past work, newest first',
    'history auth.ts --status failed',
    'history --agent reviewer --since 2027-01-01 --csv > work.csv',
  )
    .option('--agent <name>', "only this agent's work")
    .option('--status <status>', 'such as running, completed or failed')
    .option('--since <time>', 'an ISO date or time')
    .option('--until <time>', 'an ISO date or time')
    .option('-n, --limit <count>', 'list at most this many (default: 50)')
    .option('--before <id>', 'go on from this id')
    .addOption(new Option('--csv', 'answer in CSV').conflicts(['json', 'limit']))
    .action(search);

  command(
    program,
    'export <id>',
    'print a whole run as Markdown',
    'export mjx3k2a100007 > run.md',
  ).action(async (id: string, { json }: Format) => {
    const path = route`/history/runs/${await delegationOf(await findWork(id))}/export`;
    await printFile(await send('GET', path, { format: json ? 'json' : 'markdown' }));
  });

  command(
    program,
    'health [agent]',
    'show how agents did in the last week',
    'health reviewer',
  ).action(async (agent: string | undefined, format: Format) => {
    reportList(
      format,
      await get<Items<AgentHealth>>('/history/health', { agent }),
      {
        AGENT: (row) => bare(row.agent),
        ENDED: ({ week }) => week.ended,
        SUCCESS: ({ week: { successRate } }) =>
          successRate === null ? undefined : `${Math.floor(successRate * PERCENT)}%`,
        MEDIAN: ({ week: { medianMs } }) => (medianMs === null ? undefined : duration(medianMs)),
        'LATEST FAILURE': ({ failures }) => failures[0]?.cause,
      },
      'No work has ended in the last week.',
    );
  });
}

async function search(words: string[], { json, csv, ...filter }: SearchOptions): Promise<void> {
  const before = filter.before && (await delegationOf(await findWork(filter.before)));
  const query = { ...filter, before, q: words.join(' ') || undefined };
  if (csv) {
    await printFile(await send('GET', '/history/export', query));
    return;
  }
  const page = await get<DelegationPage>('/delegations', { ...query, excerpts: !json });
  reportList(
    { json },
    page,
    {
      ID: ({ id }) => short(id),
      AGENT: ({ to }) => bare(to),
      STATUS: ({ status }) => status,
      AGE: ({ createdAt }) => age(createdAt),
      PROMPT: ({ prompt }) => prompt,
    },
    'No work matches.',
  );
  if (page.next !== undefined && !json) remark(`For older work, add --before ${short(page.next)}`);
}
