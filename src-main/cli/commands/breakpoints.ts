import type { Command } from 'commander';
import type { Breakpoint } from '../../gate/breakpoint.ts';
import { CALL_KINDS } from '../../gate/call.ts';
import { byPrefix, findWork, sessionOf } from '../lookup.ts';
import { report, reportList, type Format } from '../output.ts';
import { command } from '../program.ts';
import { get, post, request, route, type Items } from '../request.ts';
import { short } from '../words.ts';

export function addBreakpointCommands(program: Command): void {
  const breakpoints = program
    .command('breakpoints')
    .description('pause before the calls that match');

  command(breakpoints, 'list', 'list them', 'breakpoints').action(async (format: Format) => {
    const list = await get<Items<Breakpoint>>('/breakpoints');
    reportList(
      format,
      list,
      { ID: ({ id }) => short(id), BEFORE: conditionOf },
      'There are no breakpoints.',
    );
  });

  command(
    breakpoints,
    'add',
    'add one; a call must match every option',
    'breakpoints add --command "git push"',
    'breakpoints add --agent coder --path "*.env"',
  )
    .option('--agent <name>', "this agent's calls")
    .option('--kind <kind>', CALL_KINDS.join(', '))
    .option('--path <glob>', 'calls that name such a file')
    .option('--command <text>', 'commands that hold this, where * stands for anything')
    .option('--session <id>', 'in this session alone')
    .action(async ({ json, session, ...condition }: Format & Omit<Breakpoint, 'id'>) => {
      const within = session && sessionOf(await findWork(session));
      const added = await post<Breakpoint>('/breakpoints', { ...condition, session: within });
      report({ json }, added, `${short(added.id)} pauses before ${conditionOf(added)}`);
    });

  command(breakpoints, 'remove <id>', 'remove one', 'breakpoints remove mjx3k2a100002').action(
    async (typed: string, format: Format) => {
      const { items } = await get<Items<Breakpoint>>('/breakpoints');
      const { id } = byPrefix(typed, items, 'breakpoint');
      report(format, await request('DELETE', route`/breakpoints/${id}`), `Removed ${short(id)}.`);
    },
  );
}

function conditionOf(breakpoint: Breakpoint): string {
  const fields = Object.entries(breakpoint).filter(([field]) => field !== 'id');
  return fields.map((pair) => pair.join('=')).join(' ') || 'every call';
}
