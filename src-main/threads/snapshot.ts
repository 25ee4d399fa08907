import { cp, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf, Refusal } from '../base/refusal.ts';
import { exists, type Checkout } from './checkout.ts';
import type { Git } from './git.ts';

/** A checkout's files as they are now, staged in an index of its own so that theirs is untouched. */
export interface Snapshot extends AsyncDisposable {
  /** Runs with that index. */
  readonly git: Git;
  readonly tree: string;
}

export async function takeSnapshot(checkout: Checkout): Promise<Snapshot> {
  await using owned = new AsyncDisposableStack();
  const index = await copyIndex(checkout, owned).catch((error: unknown) => {
    throw new Refusal('unavailable', `Cannot copy ${checkout.index}: ${messageOf(error)}`);
  });
  const git = checkout.git.withIndex(index);
  await revealHiddenEdits(git);
  await git.run(['add', '--update', '--sparse']);
  await addUntracked(git);
  const tree = await git.line(['write-tree']);
  const kept = owned.move();
  return { git, tree, [Symbol.asyncDispose]: () => kept.disposeAsync() };
}

/** What the snapshot leaves out: ignored files and nested repositories. Folders end in a slash. */
export function unseenPaths({ git }: Snapshot): Promise<string[]> {
  return git.fields(['ls-files', '-z', '--others', '--directory', '--no-empty-directory']);
}

/** The copy spares git from reading unchanged files. Its age tells git which entries to doubt. */
async function copyIndex({ index }: Checkout, owner: AsyncDisposableStack): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'flotilla-index-'));
  owner.defer(() => rm(folder, { recursive: true, force: true }));
  const copy = join(folder, 'index');
  if (await exists(index)) await cp(index, copy, { preserveTimestamps: true });
  return copy;
}

/** Git overlooks edits to files marked assume-unchanged or skip-worktree. */
async function revealHiddenEdits(git: Git): Promise<void> {
  const marked = (await git.fields(['ls-files', '-z', '-v'])).filter((line) => /^[hsS]/.test(line));
  let input = '';
  for (const path of marked.map((line) => line.slice(2))) {
    // A file that a sparse checkout leaves out was not deleted.
    if (await exists(join(git.folder, path))) input += `${path}\0`;
  }
  if (input === '') return;
  for (const unmark of ['--no-assume-unchanged', '--no-skip-worktree']) {
    await git.run(['update-index', unmark, '-z', '--stdin'], { input });
  }
}

/** `git add` would turn a nested repository into a broken submodule, or fail on an empty one. */
async function addUntracked(git: Git): Promise<void> {
  const { output } = await git.run(['ls-files', '-z', '--others', '--exclude-standard']);
  if (output.length === 0) return;
  // This passes over the names of folders, which is how nested repositories are listed.
  await git.run(['update-index', '--add', '--remove', '-z', '--stdin'], { input: output });
}
