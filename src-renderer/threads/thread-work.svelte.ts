import { untrack } from 'svelte';
import type { ApiClient } from '../../src-main/api/index.ts';
import { api, type ThreadChanges } from '../data/api.ts';
import { Attempt } from '../data/attempt.svelte.ts';
import { sessions, worktrees } from '../data/fleet.ts';
import { oneAtATime } from '../data/one-at-a-time.ts';
import { counted } from '../ui/words.ts';

type Thread = Awaited<ReturnType<ApiClient['threads']['get']>>;

/** A thread's changes, kept fresh, and what the person may do with them. */
export class ThreadWork {
  readonly id: string;
  readonly reading = new Attempt();
  readonly acting = new Attempt();
  changes = $state.raw<ThreadChanges>();
  /** What the last action did. */
  outcome = $state<string>();
  #wasWorktree = $state(false);

  readonly refresh = oneAtATime(() =>
    this.reading.run(async () => (this.changes = await api.threads.changes({ id: this.id }))),
  );

  /** Made while a component starts, whose life it shares. */
  constructor(id: string, wasWorktree = false) {
    this.id = id;
    this.#wasWorktree = wasWorktree;
    // Reading runs git, so it is repeated only when a session in the thread has moved on.
    const progress = $derived(
      sessions.value?.items
        .filter(({ thread }) => thread === id)
        .map(({ calls, state, held }) => `${calls} ${state} ${held.length}`)
        .join(),
    );
    $effect(() => {
      if (progress !== undefined && !this.removed) untrack(this.refresh);
    });
    $effect(() => {
      if (this.own) this.#wasWorktree = true;
    });
  }

  /** The thread, while it is a worktree of Flotilla's. */
  get own(): Thread | undefined {
    return worktrees.value?.items.find(({ id }) => id === this.id);
  }

  get removed(): boolean {
    return this.#wasWorktree && worktrees.value !== undefined && !this.own;
  }

  readonly merge = (): Promise<void> =>
    this.#act(async () => {
      const { into, files } = await api.threads.merge({ id: this.id });
      this.changes &&= { ...this.changes, unmerged: false };
      this.refresh();
      return `Merged ${counted(files.length, 'file')} into ${into}, as uncommitted changes.`;
    });

  readonly remove = (): Promise<void> =>
    this.#act(async () => removal(await api.threads.remove({ id: this.id })));

  readonly keep = (): Promise<void> =>
    this.#act(async () => removal(await api.threads.keep({ id: this.id })));

  readonly discard = (): Promise<void> =>
    this.#act(async () => {
      const result = await api.threads.discard({ id: this.id, confirm: true });
      return result.keptBranch ? removal(result) : 'Discarded the worktree and its branch.';
    });

  #act(work: () => Promise<string>): Promise<void> {
    this.outcome = undefined;
    return this.acting.run(async () => (this.outcome = await work()));
  }
}

function removal({ keptBranch }: { keptBranch?: string }): string {
  return `Removed the worktree.${keptBranch ? ` Its commits are kept on ${keptBranch}.` : ''}`;
}
