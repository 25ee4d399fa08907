import { Option, type Command } from 'commander';
import type { InboxItem, SessionView } from '../../api/views.ts';
import { Refusal } from '../../base/refusal.ts';
import { askedBy, gistOf, howToAnswer } from '../gate-words.ts';
import { textFrom } from '../input.ts';
import { byPrefix } from '../lookup.ts';
import { remark, report, reportList, type Format } from '../output.ts';
import { patchOf } from '../patch.ts';
import { revealed } from '../printable.ts';
import { command } from '../program.ts';
import { get, post, route, type Items } from '../request.ts';
import { age, short } from '../words.ts';

const ID = 'mjx3k2a100009';
const NOUN = 'Inbox item';

interface Options extends Format {
  readonly note?: string;
  readonly remember?: string;
  readonly step?: boolean;
}

export function addInboxCommands(program: Command): void {
  command(
    program,
    'inbox [id]',
    'list what waits for you, or show one item whole',
    'inbox',
    `inbox ${ID}`,
  ).action((id: string | undefined, format: Format) =>
    id === undefined ? list(format) : show(id, format),
  );

  command(program, 'approve <id>', 'allow an Inbox item', `approve ${ID} --remember tree`)
    .addOption(
      new Option(
        '--remember <for>',
        'allow the like in this tree, always, or raise its rights',
      ).choices(['tree', 'always', 'raise']),
    )
    .option('--step', 'if it is paused, let this call through as well')
    .action((id: string, options: Options) => decide(id, 'allow', options));

  command(program, 'deny <id>', 'deny an Inbox item or a held call', `deny ${ID} --note "Use pnpm"`)
    .option('-n, --note <text>', 'tell the agent why')
    .action((id: string, options: Options) => decide(id, 'deny', options));

  command(
    program,
    'answer <id> [text...]',
    "reply to an agent's question",
    `answer ${ID} Use the EU region`,
  ).action(async (id: string, words: string[], format: Format) => {
    const { kind } = await itemAt(id);
    if (kind !== 'input') {
      throw new Refusal('invalid', 'That item is no question. Use `approve` or `deny`.');
    }
    await decide(id, 'allow', { ...format, note: await textFrom(words) });
  });
}

async function list(format: Format): Promise<void> {
  const inbox = await get<Items<InboxItem>>('/inbox');
  reportList(
    format,
    inbox,
    {
      ID: ({ id }) => short(id),
      KIND: (item) => (item.kind === 'call' ? item.call.kind : item.kind),
      AGENT: ({ agent }) => agent,
      AGE: ({ since }) => age(since),
      WHAT: (item) => (item.kind === 'call' ? gistOf(item.call) : item.title),
    },
    'Nothing waits for you.',
  );
  if (inbox.items.length > 0 && !format.json && process.stdout.isTTY) {
    remark('\nSee one whole with `flotilla inbox ID`, then `approve ID` or `deny ID`.');
  }
}

async function itemAt(id: string): Promise<InboxItem> {
  return byPrefix(id, (await get<Items<InboxItem>>('/inbox')).items, NOUN);
}

async function show(id: string, format: Format): Promise<void> {
  const item = await itemAt(id);
  const patches = item.kind === 'call' ? await Promise.all(item.call.diffs.map(patchOf)) : [];
  report(format, item, [askedBy(item), ...patches.map(revealed), howToAnswer(item)].join('\n'));
}

async function decide(typed: string, decision: 'allow' | 'deny', options: Options): Promise<void> {
  const { note, remember, step } = options;
  const [inbox, sessions] = await Promise.all([
    get<Items<InboxItem>>('/inbox'),
    get<Items<SessionView>>('/sessions'),
  ]);
  // A call that is held only by a pause is not in the Inbox, but can be denied.
  const paused = sessions.items.flatMap(({ held }) => held).filter((hold) => !hold.needsApproval);
  const item = byPrefix(typed, [...inbox.items, ...(decision === 'deny' ? paused : [])], NOUN);
  const answer = await post(route`/inbox/${item.id}`, { decision, note, remember, step });
  const what = 'call' in item ? gistOf(item.call) : item.title;
  const done =
    'choices' in item ? item.choices[decision] : { allow: 'Allowed', deny: 'Denied' }[decision];
  report(options, answer, `${done}: ${what}`);
}
