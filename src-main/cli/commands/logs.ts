import type { Command } from 'commander';
import type { Fact } from '../../api/events.ts';
import type { Lobby } from '../../api/views.ts';
import { liveFacts } from '../event-stream.ts';
import { Story } from '../follow.ts';
import { delegationsWhere, findWork } from '../lookup.ts';
import { Narrator } from '../narrator.ts';
import { exitWithReader, print, reportList, type Format } from '../output.ts';
import { printableJson } from '../printable.ts';
import { command } from '../program.ts';
import { get } from '../request.ts';
import { Screen } from '../screen.ts';
import { age, bare } from '../words.ts';

interface Options extends Format {
  readonly follow?: boolean;
}

export function addLogsCommand(program: Command): void {
  command(
    program,
    'logs [id]',
    'show what some work said and did, or what happens in the fleet',
    'logs mjx3k2a100007',
    'logs -f mjx3k2a100007',
    'logs -f --json',
  )
    .option('-f, --follow', 'go on until the work ends; with no id, until Ctrl-C')
    .addHelpText(
      'after',
      '\nWith an id or -f, --json gives one event a line. Ctrl-C cancels nothing.',
    )
    .action(async (id: string | undefined, options: Options) => {
      exitWithReader();
      if (id === undefined) {
        await (options.follow ? tell(liveFacts(), options) : listRecent(options));
        return;
      }
      const { delegation, session } = await findWork(id);
      for await (const turn of delegation ? [delegation.id] : turnsOf(session)) {
        const story = new Story(turn);
        await tell(options.follow ? story.toTheEnd() : story.soFar(), options, turn);
      }
    });
}

async function tell(facts: AsyncIterable<Fact>, { json }: Format, lead?: string): Promise<void> {
  using screen = new Screen();
  const narrator = new Narrator(screen, { lead, asLog: true });
  for await (const fact of facts) {
    if (json) print(printableJson(fact));
    else narrator.tell(fact);
  }
  narrator.flush();
}

/** Oldest first, and then those that were given meanwhile. */
async function* turnsOf(session: string): AsyncGenerator<string> {
  const told = new Set<string>();
  for (;;) {
    const all = await Array.fromAsync(delegationsWhere({ session }));
    const fresh = all.map(({ id }) => id).filter((id) => !told.has(id));
    if (fresh.length === 0) return;
    for (const id of fresh) told.add(id);
    yield* fresh.reverse();
  }
}

async function listRecent(format: Format): Promise<void> {
  const { events } = await get<Lobby>('/lobby');
  reportList(
    format,
    { items: events.toReversed() },
    {
      AGE: ({ at }) => age(at),
      EVENT: ({ type, status }) => (type === 'ended' ? status : type),
      WHO: ({ from, to }) => bare(from) + (to === undefined ? '' : ` → ${bare(to)}`),
      DETAIL: ({ detail }) => detail,
    },
    'Nothing has happened since Flotilla started.',
  );
}
