import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { Refusal } from '../base/refusal.ts';
import { differences } from './changes.ts';
import type { Checkout } from './checkout.ts';
import type { Git } from './git.ts';
import { listing } from './listing.ts';
import { takeSnapshot, unseenPaths, type Snapshot } from './snapshot.ts';
import type { ChangedPath } from './thread.ts';

/** By the stages that git gives a conflicted file: 1 is the base, 2 the folder, 3 the thread. */
const CONFLICTS: Partial<Record<string, string>> = {
  '123': 'the thread and the folder changed the same part of it',
  '23': 'the thread and the folder both added it, with different contents',
  '12': 'the thread deleted it, and the folder changed it',
  '13': 'the thread changed it, and the folder deleted it',
};
const OTHER_CONFLICT = 'the two sides moved it differently, or one has a folder in its place';
const STAGED_FILE = /^\d+ \w+ (?<stage>\d)\t(?<path>.*?)(?:~[0-9a-f]{40,})?$/s;

/**
 * Applies what changed from the commit `base` to its child `theirs` to the files of `target`.
 * The merge is worked out in git's object store first, so a conflict changes nothing.
 */
export async function mergeInto(
  target: Checkout,
  base: string,
  theirs: string,
): Promise<ChangedPath[]> {
  await using snapshot = await takeSnapshot(target);
  const { git, tree } = snapshot;
  // With `base` as its parent, the merge is the same wherever the folder's branch has moved to.
  const ours = await git.commit(tree, base, 'The folder before a merge');
  const merged = await mergedTree(git, ours, theirs);
  const files = (await differences(git, tree, merged)).map(({ file }) => file);

  const obstacles = await inTheWay(snapshot, files);
  if (obstacles.length > 0) {
    throw refusal(git, 'The merge would overwrite files that git ignores; move them', obstacles);
  }
  // Git checks that none of these files has changed since the snapshot before it writes any.
  // Sparse rules would have it skip the thread's files outside them, and delete the person's.
  await git.run(['read-tree', '-m', '-u', '--no-sparse-checkout', tree, merged]);
  return files;
}

async function mergedTree(git: Git, ours: string, theirs: string): Promise<string> {
  const { output, declined } = await git
    .run(['merge-tree', '--write-tree', '-z', '--no-messages', ours, theirs], { mayDecline: true })
    .catch((error: unknown) => {
      if (!(error instanceof Refusal && error.message.includes('usage:'))) throw error;
      throw new Refusal('unavailable', 'Merging a thread needs git 2.38 or later.');
    });
  const [tree = '', ...staged] = output.toString().split('\0');
  if (!declined) return tree;

  const stages = new Map<string, string>();
  for (const entry of staged) {
    const { path, stage = '' } = STAGED_FILE.exec(entry)?.groups ?? {};
    if (path !== undefined) stages.set(path, (stages.get(path) ?? '') + stage);
  }
  const conflicts = [...stages].map(
    ([path, key]) => `${path}: ${CONFLICTS[key] ?? OTHER_CONFLICT}`,
  );
  throw refusal(git, 'These files conflict; make the two sides agree', conflicts);
}

/** Git overwrites an ignored file without a word, and nothing could bring it back. */
async function inTheWay(snapshot: Snapshot, files: readonly ChangedPath[]): Promise<string[]> {
  const arriving = files.filter(({ status }) => status === 'added' || status === 'renamed');
  if (arriving.length === 0) return [];
  const unseen = await unseenPaths(snapshot);
  const obstacles: string[] = [];
  for (const { path } of arriving) {
    const overlaps = unseen.some(
      (other) => other.startsWith(`${path}/`) || `${path}/`.startsWith(other.replace(/\/?$/, '/')),
    );
    if (overlaps && !(await isFree(join(snapshot.git.folder, path)))) obstacles.push(path);
  }
  return obstacles;
}

/** Nothing is there, and no file stands where one of its folders would be. */
function isFree(path: string): Promise<boolean> {
  return lstat(path).then(
    () => false,
    (error: unknown) => (error as NodeJS.ErrnoException).code === 'ENOENT',
  );
}

function refusal({ folder }: Git, advice: string, files: readonly string[]): Refusal {
  return new Refusal(
    'conflict',
    `Nothing was merged into ${folder}. ${advice}, then merge again:${listing(files)}`,
  );
}
