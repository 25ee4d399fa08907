<script lang="ts">
  import Maximize2 from '@lucide/svelte/icons/maximize-2';
  import RefreshCw from '@lucide/svelte/icons/refresh-cw';
  import { untrack } from 'svelte';
  import Button from '../ui/Button.svelte';
  import Notice from '../ui/Notice.svelte';
  import { reviewHref } from './address.ts';
  import ChangedFiles from './ChangedFiles.svelte';
  import MergeButton from './MergeButton.svelte';
  import Standing from './Standing.svelte';
  import { ThreadWork } from './thread-work.svelte.ts';

  interface Props {
    /** Fixed for the life of the component. */
    id: string;
    /** Set if the thread is, or was, a worktree. */
    branch?: string;
    /** Its name is on screen already. */
    named?: boolean;
  }

  let { id, branch, named = false }: Props = $props();

  const work = untrack(() => new ThreadWork(id, branch !== undefined));

  function review(): void {
    location.hash = reviewHref(id);
  }
</script>

<div class="summary stack">
  {#if work.removed}
    <Notice>{work.outcome ?? 'This worktree has been removed.'}</Notice>
  {:else}
    {#if branch && !named}<code class="truncate" title={branch}>{branch}</code>{/if}
    <div class="actions row">
      {#if work.changes}<Button icon={Maximize2} onclick={review}>Review</Button>{/if}
      {#if work.own}
        <MergeButton {work} />
        <Button disabled={work.acting.pending} onclick={work.remove}>Remove worktree</Button>
      {/if}
      <Button variant="quiet" icon={RefreshCw} aria-label="Refresh" onclick={work.refresh} />
    </div>
    <Standing {work} />
  {/if}
</div>
{#if work.changes && !work.removed}<ChangedFiles {...work.changes} />{/if}

<style>
  .summary {
    gap: 8px;
    padding: 12px;
    overflow-wrap: anywhere;
  }
  .actions {
    flex-wrap: wrap;
    gap: 6px;
  }
  .actions > :global(:last-child) {
    margin-left: auto;
  }
</style>
