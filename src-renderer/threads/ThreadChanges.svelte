<script lang="ts">
  import GitMerge from '@lucide/svelte/icons/git-merge';
  import RefreshCw from '@lucide/svelte/icons/refresh-cw';
  import { untrack } from 'svelte';
  import { api, type ThreadChanges } from '../data/api.ts';
  import { Attempt } from '../data/attempt.svelte.ts';
  import { sessions, worktrees } from '../data/fleet.ts';
  import { oneAtATime } from '../data/one-at-a-time.ts';
  import Button from '../ui/Button.svelte';
  import Notice from '../ui/Notice.svelte';
  import Problem from '../ui/Problem.svelte';
  import { counted } from '../ui/words.ts';
  import ChangedFiles from './ChangedFiles.svelte';

  interface Props {
    /** Fixed for the life of the component. */
    id: string;
    /** Set if the thread is, or was, a worktree. */
    branch?: string;
    /** Its name is on screen already. */
    named?: boolean;
  }

  let { id, branch, named = false }: Props = $props();

  const reading = new Attempt();
  const acting = new Attempt();
  let found = $state.raw<ThreadChanges>();
  let outcome = $state<string>();

  const worktree = $derived(worktrees.value?.items.find((one) => one.id === id)?.worktree);
  const removed = $derived(branch !== undefined && worktrees.value !== undefined && !worktree);
  /** Reading runs git, so it is repeated only when a session in the thread has moved on. */
  const progress = $derived(
    sessions.value?.items
      .filter(({ thread }) => thread === id)
      .map(({ calls, state, held }) => `${calls} ${state} ${held.length}`)
      .join(),
  );
  const refresh = oneAtATime(() =>
    reading.run(async () => (found = await api.threads.changes({ id }))),
  );
  $effect(() => {
    if (progress !== undefined && !removed) untrack(refresh);
  });

  function act(work: () => Promise<string>): Promise<void> {
    outcome = undefined;
    return acting.run(async () => (outcome = await work()));
  }

  async function merge(): Promise<string> {
    const { into, files } = await api.threads.merge({ id });
    found &&= { ...found, unmerged: false };
    refresh();
    return `Merged ${counted(files.length, 'file')} into ${into}, as uncommitted changes.`;
  }

  async function remove(): Promise<string> {
    const { keptBranch } = await api.threads.remove({ id });
    return `Removed the worktree.${keptBranch ? ` Its commits are kept on ${keptBranch}.` : ''}`;
  }
</script>

<div class="summary stack">
  {#if removed}
    <Notice>{outcome ?? 'This worktree has been removed.'}</Notice>
  {:else}
    {#if branch && !named}<code class="truncate" title={branch}>{branch}</code>{/if}
    <div class="actions row">
      {#if worktree}
        <Button
          variant={found?.unmerged ? 'primary' : 'plain'}
          icon={GitMerge}
          disabled={acting.pending || !found?.unmerged}
          onclick={() => act(merge)}
        >
          Merge
        </Button>
        <Button disabled={acting.pending} onclick={() => act(remove)}>Remove worktree</Button>
      {:else if found}
        <p class="muted small">Uncommitted changes in its folder, whoever made them.</p>
      {/if}
      <Button variant="quiet" icon={RefreshCw} aria-label="Refresh" onclick={refresh} />
    </div>
    <Problem error={acting.error} />
    {#if outcome}
      <Notice>{outcome}</Notice>
    {:else if worktree && found?.unmerged}
      <p class="muted small">Merge writes these into {worktree.origin}, and commits nothing.</p>
    {:else if worktree?.mergedAt && found}
      <p class="muted small">All of this is merged into {worktree.origin}.</p>
    {/if}
    {#if reading.error}<Notice>{reading.error}</Notice>{/if}
  {/if}
</div>
{#if found && !removed}<ChangedFiles {...found} />{/if}

<style>
  .summary {
    gap: 8px;
    padding: 12px;
    overflow-wrap: anywhere;
  }
  .actions {
    gap: 6px;
  }
  .actions > :global(:last-child) {
    margin-left: auto;
  }
</style>
