import type { Command } from 'commander';
import type { SessionView } from '../../api/views.ts';
import { Refusal } from '../../base/refusal.ts';
import type { FileChange, MergeResult, Thread, ThreadChanges } from '../../threads/thread.ts';
import { byPrefix, findWork, sessionOf } from '../lookup.ts';
import { remark, report, reportList, type Format } from '../output.ts';
import { patchOf } from '../patch.ts';
import { command } from '../program.ts';
import { get, post, request, route, unlessNotFound, type Items } from '../request.ts';
import { age, short } from '../words.ts';

const ID = 'mjx3k2a100008';

interface Removal {
  readonly keptBranch?: string;
}

export function addThreadCommands(program: Command): void {
  const threads = program
    .command('threads')
    .description("review and merge agents' worktrees")
    .addHelpText('after', "\nAn id is a thread's, or that of work that was done in it.");

  command(threads, 'list', 'list the worktrees', 'threads').action(async (format: Format) => {
    reportList(
      format,
      await get<Items<Thread>>('/threads'),
      {
        ID: ({ id }) => short(id),
        BRANCH: ({ branch }) => branch,
        AGE: ({ createdAt }) => age(createdAt),
        FOLDER: ({ folder }) => folder,
      },
      'There are no worktrees. `flotilla run --thread new` makes one.',
    );
  });

  command(threads, 'diff <id>', 'show what it changed', `threads diff ${ID}`).action(
    async (id: string, format: Format) => {
      const changes = await get<ThreadChanges>(`${await pathOf(id)}/changes`);
      const patches = await Promise.all(changes.files.map(describeChange));
      report(format, changes, patches.join('\n') || 'Nothing has changed.');
      const unlisted = changes.fileCount - changes.files.length;
      if (unlisted > 0) remark(`${unlisted} more files changed.`);
    },
  );

  command(
    threads,
    'merge <id>',
    'bring its changes into the folder that it came from',
    `threads merge ${ID}`,
  ).action(async (id: string, format: Format) => {
    const merge = await post<MergeResult>(`${await pathOf(id)}/merge`);
    const files = merge.files.map(({ status, path }) => `  ${status} ${path}`);
    report(format, merge, [`Merged into ${merge.into}`, ...files].join('\n'));
  });

  command(
    threads,
    'keep <id>',
    'commit its work on its branch, and remove the worktree',
    `threads keep ${ID}`,
  ).action(async (id: string, format: Format) => {
    showRemoval(format, await post<Removal>(`${await pathOf(id)}/keep`));
  });

  command(
    threads,
    'remove <id>',
    'remove a worktree, if nothing would be lost',
    `threads remove ${ID}`,
  ).action(async (id: string, format: Format) => {
    showRemoval(format, await request<Removal>('DELETE', await pathOf(id)));
  });

  command(
    threads,
    'discard <id>',
    'delete a worktree and all the work in it',
    `threads discard ${ID} --confirm`,
  )
    .requiredOption('--confirm', 'say that you mean it')
    .action(async (id: string, format: Format) => {
      showRemoval(format, await post<Removal>(`${await pathOf(id)}/discard`, { confirm: true }));
    });
}

async function pathOf(typed: string): Promise<string> {
  const { items } = await get<Items<Thread>>('/threads');
  if (items.some(({ id }) => id.startsWith(typed.toLowerCase()))) {
    return route`/threads/${byPrefix(typed, items, 'thread').id}`;
  }
  const work = await findWork(typed).catch(unlessNotFound);
  const session = work && (await get<SessionView>(route`/sessions/${sessionOf(work)}`));
  if (session?.thread === undefined)
    throw new Refusal('not-found', `There is no thread "${typed}".`);
  return route`/threads/${session.thread}`;
}

async function describeChange(file: FileChange): Promise<string> {
  const { status, path, renamedFrom, binary, tooLarge } = file;
  const heading = `${status} ${renamedFrom === undefined ? '' : `${renamedFrom} → `}${path}`;
  return binary || tooLarge
    ? `${heading}: ${tooLarge ?? 'binary'}`
    : `${heading}\n${await patchOf(file)}`;
}

function showRemoval(format: Format, removal: Removal): void {
  const kept = removal.keptBranch === undefined ? '' : ` The branch ${removal.keptBranch} is kept.`;
  report(format, removal, `Removed the worktree.${kept}`);
}
