import { createHash } from 'node:crypto';
import { lstat, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { differences } from './changes.ts';
import type { Checkout } from './checkout.ts';
import type { Git } from './git.ts';
import { listing } from './listing.ts';
import { takeSnapshot, unseenPaths, type Snapshot } from './snapshot.ts';
import type { Worktree } from './thread.ts';

const SUBMODULE = /^160000 .*?\t/;

/** What deleting the worktree would lose, in words; undefined when nothing. */
export async function lossOf(checkout: Checkout, worktree: Worktree): Promise<string | undefined> {
  await using snapshot = await takeSnapshot(checkout);
  const { git, tree } = snapshot;
  const unmerged = await differences(git, worktree.merged, tree);
  if (unmerged.length > 0) {
    return `it has changes that were not merged:${listing(unmerged.map(({ file }) => file.path))}`;
  }

  const made = Object.entries(await fingerprintUnseen(snapshot))
    .filter(([path, fingerprint]) => worktree.setUpFiles[path] !== fingerprint)
    .map(([path]) => path);
  if (made.length > 0) {
    const what = 'ignored files or other repositories, which a merge does not carry';
    return `it holds ${what}. Move or delete them:${listing(made)}`;
  }

  if ((await git.resolve('HEAD')) === undefined) return undefined;
  const stray = await git.line(['rev-list', '-1', 'HEAD', '--not', '--glob=refs/*']);
  return stray === '' ? undefined : `its commit ${stray} is on no branch.`;
}

/** By path, for all that a snapshot leaves out. A fingerprint changes with any write beneath it. */
export async function fingerprintUnseen(snapshot: Snapshot): Promise<Record<string, string>> {
  const { git } = snapshot;
  const fingerprints = new Map<string, string>();
  for (const path of [...(await unseenPaths(snapshot)), ...(await submodules(git))]) {
    const hash = createHash('sha256');
    let files = 0;
    for await (const line of describeFiles(join(git.folder, path))) {
      hash.update(line);
      files += 1;
    }
    if (files > 0) fingerprints.set(path, hash.digest('base64url'));
  }
  return Object.fromEntries(fingerprints);
}

async function submodules(git: Git): Promise<string[]> {
  const entries = await git.fields(['ls-files', '-z', '--stage']);
  return entries.filter((line) => SUBMODULE.test(line)).map((line) => line.replace(SUBMODULE, ''));
}

/** Follows no link. What cannot be examined is still counted, by its name. */
async function* describeFiles(path: string): AsyncGenerator<string> {
  const found = await lstat(path).catch(() => undefined);
  if (found?.isDirectory()) {
    for (const name of (await readdir(path)).sort()) yield* describeFiles(join(path, name));
  } else {
    yield JSON.stringify([path, found?.size, found?.mtimeMs]);
  }
}
