import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Bus } from '../base/bus.ts';
import type { Home } from '../base/home.ts';
import { newId } from '../base/ids.ts';
import { Refusal } from '../base/refusal.ts';
import { differences, withText } from './changes.ts';
import { findCheckout, type Checkout } from './checkout.ts';
import { Git } from './git.ts';
import { Records } from './records.ts';
import type { SetUpParts } from './set-up.ts';
import { takeSnapshot } from './snapshot.ts';
import type { MergeResult, Thread, ThreadChanges } from './thread.ts';
import { slugOf, Worktrees, type ForkOptions } from './worktrees.ts';

interface ThreadsParts extends SetUpParts {
  readonly home: Home;
  readonly bus: Bus;
}

/** The folders that sessions work in. It knows nothing of the sessions themselves. */
export class Threads {
  readonly #parts: ThreadsParts;
  readonly #records: Records;
  readonly #worktrees: Worktrees;

  private constructor(parts: ThreadsParts, records: Records) {
    this.#parts = parts;
    this.#records = records;
    this.#worktrees = new Worktrees(parts, records);
  }

  static async open(parts: ThreadsParts): Promise<Threads> {
    return new Threads(parts, await Records.open(parts.home));
  }

  get warnings(): string[] {
    return this.#records.notice === undefined ? [] : [this.#records.notice];
  }

  /** A new thread on a folder that exists already. Runs no git. */
  adopt(folder: string): Promise<Thread> {
    return this.#addFolder({ ...this.#newIdentity(), folder, ownWorktree: false });
  }

  async inRepository(thread: Thread): Promise<boolean> {
    return (await this.#findCheckout(thread)) !== undefined;
  }

  /** A worktree with the parent's files as they are now; outside a repository, an empty folder. */
  async fork(parent: Thread, options: ForkOptions): Promise<Thread> {
    const identity = { ...this.#newIdentity(), parent: parent.id };
    const origin = await this.#findCheckout(parent);
    if (origin) return this.#announce(identity.id, this.#worktrees.fork(origin, identity, options));
    options.signal?.throwIfAborted();
    const folder = join(this.#parts.home.scratch, `${slugOf(options.name)}-${identity.id}`);
    await mkdir(folder, { recursive: true });
    return this.#addFolder({ ...identity, folder, ownWorktree: false });
  }

  /** A worktree that was removed is not found. */
  get(id: string): Promise<Thread | undefined> {
    return this.#records.get(id);
  }

  /** Those that Flotilla made and has not removed, newest first. */
  worktrees(): Promise<Thread[]> {
    return Promise.resolve(this.#records.worktrees.toSorted((a, b) => b.createdAt - a.createdAt));
  }

  /** What a worktree changed since it began, or how any other folder differs from HEAD. */
  async changes(id: string): Promise<ThreadChanges> {
    const own = this.#records.worktree(id);
    const thread = own ?? (await this.#require(id));
    const checkout = await (own ? this.#worktrees.checkoutOf(own) : this.#findCheckout(thread));
    if (!checkout) {
      throw new Refusal('invalid', `Git does not track ${thread.folder}, so it has no changes.`);
    }
    await using snapshot = await takeSnapshot(checkout);
    const { git, tree } = snapshot;
    const base = own?.worktree.base ?? (await git.resolve('HEAD')) ?? (await git.line(['mktree']));
    const [changes, mergedTree] = await Promise.all([
      differences(git, base, tree, checkout.prefix).then((all) => withText(git, all)),
      own ? git.treeOf(own.worktree.merged) : tree,
    ]);
    return { ...changes, unmerged: mergedTree !== tree };
  }

  /** Writes the thread's own changes into the checkout that it came from, and commits nothing. */
  async merge(id: string): Promise<MergeResult> {
    await this.#requireOwn(id, 'has nothing to merge into');
    return this.#announce(id, this.#worktrees.merge(id));
  }

  /** Refused if anything would be lost. The branch is kept when it has commits of its own. */
  async remove(id: string): Promise<{ keptBranch?: string }> {
    await this.#requireOwn(id, 'is never removed');
    return this.#announce(id, this.#worktrees.remove(id));
  }

  /** Commits the work on the thread's branch, and removes only the worktree. */
  async keepBranch(id: string): Promise<{ keptBranch?: string }> {
    await this.#requireOwn(id, 'has no branch of its own');
    return this.#announce(id, this.#worktrees.keepBranch(id));
  }

  /** Deletes the worktree and its branch, whatever they hold. */
  async discard(id: string): Promise<{ keptBranch?: string }> {
    await this.#requireOwn(id, 'is never discarded');
    return this.#announce(id, this.#worktrees.discard(id));
  }

  /** The folder at which the paths of its changes start. */
  async topOf(id: string): Promise<string> {
    const thread = await this.#require(id);
    return thread.worktree?.root ?? (await this.#findCheckout(thread))?.git.folder ?? thread.folder;
  }

  async #require(id: string): Promise<Thread> {
    const thread = await this.get(id);
    if (!thread) throw new Refusal('not-found', `There is no thread ${id}.`);
    return thread;
  }

  async #requireOwn(id: string, consequence: string): Promise<void> {
    const { ownWorktree, folder } = await this.#require(id);
    if (ownWorktree) return;
    const fact = `Thread ${id} (${folder}) is not a worktree that Flotilla made`;
    throw new Refusal('invalid', `${fact}, so it ${consequence}.`);
  }

  #newIdentity(): Pick<Thread, 'id' | 'createdAt'> {
    return { id: newId(), createdAt: this.#parts.clock.now() };
  }

  async #addFolder(thread: Thread): Promise<Thread> {
    await this.#announce(thread.id, this.#records.addFolder(thread));
    return thread;
  }

  #findCheckout({ folder }: Thread): Promise<Checkout | undefined> {
    return findCheckout(new Git(this.#parts.spawner, folder));
  }

  async #announce<Result>(id: string, change: Promise<Result>): Promise<Result> {
    const result = await change;
    this.#parts.bus.emit('thread.changed', id);
    return result;
  }
}
