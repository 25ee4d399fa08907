import { randomBytes } from 'node:crypto';
import { mkdir, realpath, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { Home } from '../base/home.ts';
import { Refusal } from '../base/refusal.ts';
import { Serial } from '../base/serial.ts';
import { exists, requireCheckout, type Checkout } from './checkout.ts';
import { Git } from './git.ts';
import { listing } from './listing.ts';
import { fingerprintUnseen, lossOf } from './losses.ts';
import { mergeInto } from './merge.ts';
import type { Records } from './records.ts';
import { runSetUp, type SetUpParts } from './set-up.ts';
import { takeSnapshot } from './snapshot.ts';
import type { MergeResult, Thread, Worktree, WorktreeThread } from './thread.ts';

const MAX_NAME_LENGTH = 32;
const SUFFIX_BYTES = 2;
/**
 * Were these left uncommitted in the worktree, an agent's `git stash` would read as undoing them,
 * and a merge would undo them for the person.
 */
const INHERITED = 'Uncommitted files that this thread began with';

export interface ForkOptions {
  /** Goes into the names of the branch and the folder. */
  readonly name: string;
  /** Run in a new worktree before any work begins. */
  readonly setup?: readonly string[];
  readonly signal?: AbortSignal;
}

/** The life of the worktrees that Flotilla makes: fork, merge, remove. */
export class Worktrees {
  readonly #parts: SetUpParts & { readonly home: Home };
  readonly #records: Records;
  /** By repository. Git trips over a worktree that another git is half way through making. */
  readonly #turns = new Map<string, Serial>();

  constructor(parts: SetUpParts & { readonly home: Home }, records: Records) {
    this.#parts = parts;
    this.#records = records;
  }

  /** A fork that fails or is aborted leaves nothing behind. */
  async fork(
    origin: Checkout,
    identity: Pick<Thread, 'id' | 'parent' | 'createdAt'>,
    { name, setup = [], signal }: ForkOptions,
  ): Promise<WorktreeThread> {
    const { git, repository, prefix } = origin;
    const start = await this.#inTurn(repository, () => commitOfFiles(origin, INHERITED));
    const { root, branch } = await this.#claimNames(git, name);
    const places = { root, repository, origin: git.folder };
    const worktree = { ...places, start, base: start, merged: start, setUpFiles: {} };
    const folder = resolve(root, prefix);
    const thread = { ...identity, folder, branch, ownWorktree: true, worktree };
    try {
      await this.#inTurn(repository, () =>
        git.run(['worktree', 'add', '--quiet', '--no-track', '-b', branch, root, start]),
      );
      // Git has no empty folders, and the parent may be working in one.
      await mkdir(thread.folder, { recursive: true });
      const saved = await this.#save(thread, {});
      signal?.throwIfAborted();
      return setup.length > 0 ? await this.#setUp(saved, setup, signal) : saved;
    } catch (error) {
      await this.#inTurn(repository, () => this.#delete(thread));
      await rm(root, { recursive: true, force: true });
      throw error;
    }
  }

  merge(id: string): Promise<MergeResult> {
    return this.#withThread(id, async (thread) => {
      const { origin, repository, merged: last } = thread.worktree;
      const target = await requireCheckout(this.#git(origin), repository);
      await using snapshot = await takeSnapshot(await this.checkoutOf(thread));
      const merged = await snapshot.git.commit(snapshot.tree, last, 'The thread at a merge');
      const files = await mergeInto(target, last, merged);
      await this.#save(thread, { merged, mergedAt: this.#parts.clock.now() });
      return { into: origin, files };
    });
  }

  remove(id: string): Promise<{ keptBranch?: string }> {
    return this.#withThread(id, async (thread) => {
      refuseRemoval(thread, await this.#reasonToKeep(thread));
      return this.#delete(thread);
    });
  }

  keepBranch(id: string): Promise<{ keptBranch?: string }> {
    return this.#withThread(id, async (thread) => {
      const checkout = await this.checkoutOf(thread);
      const { git } = checkout;
      const ref = `refs/heads/${thread.branch}`;
      if ((await git.line(['symbolic-ref', '--quiet', 'HEAD'], { mayDecline: true })) !== ref) {
        refuseRemoval(thread, `it is no longer on ${thread.branch}. Switch back to it there.`);
      }
      const work = await commitOfFiles(checkout, `Work of ${thread.branch}`);
      // What the commit holds is as safe as what was merged.
      const saved = { ...thread, worktree: { ...thread.worktree, merged: work } };
      refuseRemoval(thread, await this.#reasonToKeep(saved));
      await git.run(['update-ref', ref, work]);
      return this.#delete(thread);
    });
  }

  discard(id: string): Promise<{ keptBranch?: string }> {
    return this.#withThread(id, async (thread) => {
      refuseRemoval(thread, this.#dependents(thread));
      // Without its repository git can remove nothing, and the files would be left unlisted.
      const { root, repository } = thread.worktree;
      if ((await exists(root)) && !(await exists(repository))) {
        refuseRemoval(
          thread,
          `its repository is no longer at ${repository}. Put that back, or delete the folder yourself.`,
        );
      }
      return this.#delete(thread, { withCommits: true });
    });
  }

  checkoutOf({ worktree }: WorktreeThread): Promise<Checkout> {
    return requireCheckout(this.#git(worktree.root), worktree.repository);
  }

  /** What the set-up writes is no work of the thread's, so the thread begins after it. */
  async #setUp(
    thread: WorktreeThread,
    command: readonly string[],
    signal?: AbortSignal,
  ): Promise<WorktreeThread> {
    await runSetUp(this.#parts, command, thread.folder, signal);
    await using snapshot = await takeSnapshot(await this.checkoutOf(thread));
    const base = await snapshot.git.commit(snapshot.tree, thread.worktree.start, 'After set-up');
    const setUpFiles = await fingerprintUnseen(snapshot);
    return await this.#save(thread, { base, merged: base, setUpFiles });
  }

  async #reasonToKeep(thread: WorktreeThread): Promise<string | undefined> {
    if (!(await exists(thread.worktree.root))) return undefined;
    return this.#dependents(thread) ?? lossOf(await this.checkoutOf(thread), thread.worktree);
  }

  #dependents({ worktree: { root } }: WorktreeThread): string | undefined {
    const forks = this.#records.worktrees.filter(({ worktree }) => worktree.origin === root);
    if (forks.length === 0) return undefined;
    return `other threads merge into it. Remove them first:${listing(forks.map((fork) => fork.branch))}`;
  }

  async #delete(
    { id, branch, worktree }: WorktreeThread,
    { withCommits = false } = {},
  ): Promise<{ keptBranch?: string }> {
    let kept = false;
    if (await exists(worktree.repository)) {
      const git = this.#git(worktree.repository);
      const known = await git.fields(['worktree', 'list', '--porcelain', '-z']);
      const own = known.find((field) => resolve(field.replace(/^worktree /, '')) === worktree.root);
      // Forced, because git takes changes that were merged but never committed for unsaved work.
      if (own !== undefined) await git.run(['worktree', 'remove', '--force', worktree.root]);
      await git.run(['update-ref', '-d', anchorOf(id)]);
      const tip = await git.resolve(`refs/heads/${branch}`);
      // A merge carries files, so the branch is the only home of the thread's commits.
      const { declined } =
        tip === worktree.start || (withCommits && tip !== undefined)
          ? await git.run(['branch', '-D', branch], { mayDecline: true })
          : { declined: tip !== undefined };
      kept = declined;
    }
    await this.#records.forgetWorktree(id);
    return kept ? { keptBranch: branch } : {};
  }

  async #save(thread: WorktreeThread, change: Partial<Worktree>): Promise<WorktreeThread> {
    const worktree = { ...thread.worktree, ...change };
    await this.#git(worktree.repository).run(['update-ref', anchorOf(thread.id), worktree.merged]);
    const saved = { ...thread, worktree };
    await this.#records.saveWorktree(saved);
    return saved;
  }

  async #claimNames(git: Git, name: string): Promise<{ root: string; branch: string }> {
    await mkdir(this.#parts.home.worktrees, { recursive: true });
    const folder = await realpath(this.#parts.home.worktrees);
    for (;;) {
      const label = `${slugOf(name)}-${randomBytes(SUFFIX_BYTES).toString('hex')}`;
      const [root, branch] = [join(folder, label), `flotilla/${label}`];
      if (await git.resolve(`refs/heads/${branch}`)) continue;
      // Making the folder claims the name against other forks: this gives no path if it was there.
      if (await mkdir(root, { recursive: true })) return { root, branch };
    }
  }

  /** Reads the record again when its turn comes, since an earlier turn may have changed it. */
  async #withThread<Result>(
    id: string,
    task: (thread: WorktreeThread) => Promise<Result>,
  ): Promise<Result> {
    const current = (): WorktreeThread => {
      const thread = this.#records.worktree(id);
      if (!thread) throw new Refusal('not-found', `There is no thread ${id}.`);
      return thread;
    };
    return this.#inTurn(current().worktree.repository, () => task(current()));
  }

  #inTurn<Result>(repository: string, task: () => Promise<Result>): Promise<Result> {
    return this.#turns.getOrInsertComputed(repository, () => new Serial()).run(task);
  }

  #git(folder: string): Git {
    return new Git(this.#parts.spawner, folder);
  }
}

export function slugOf(name: string): string {
  const words = name
    .slice(0, MAX_NAME_LENGTH)
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  return words?.join('-') ?? 'thread';
}

/** Keeps `base` and `merged` from git's garbage collection, whatever happens to the branch. */
function anchorOf(id: string): string {
  return `refs/flotilla/${id}`;
}

function refuseRemoval({ worktree }: WorktreeThread, reason: string | undefined): void {
  if (reason === undefined) return;
  throw new Refusal('conflict', `${worktree.root} was not removed, because ${reason}`);
}

/** HEAD, or a commit on top of it when files differ. */
async function commitOfFiles(checkout: Checkout, message: string): Promise<string> {
  await using snapshot = await takeSnapshot(checkout);
  const { git, tree } = snapshot;
  const head = await git.resolve('HEAD');
  if (head !== undefined && (await git.treeOf(head)) === tree) return head;
  return await git.commit(tree, head, message);
}
