<script lang="ts">
  import Notice from '../ui/Notice.svelte';
  import Problem from '../ui/Problem.svelte';
  import type { ThreadWork } from './thread-work.svelte.ts';

  let { work }: { work: ThreadWork } = $props();

  const worktree = $derived(work.own?.worktree);
</script>

<Problem error={work.acting.error} />
{#if work.outcome}
  <Notice>{work.outcome}</Notice>
{:else if worktree && work.changes?.unmerged}
  <p class="muted small">Merge writes these into {worktree.origin}, and commits nothing.</p>
{:else if worktree?.mergedAt && work.changes}
  <p class="muted small">All of this is merged into {worktree.origin}.</p>
{:else if !worktree && work.changes}
  <p class="muted small">Uncommitted changes in its folder, whoever made them.</p>
{/if}
{#if work.reading.error}<Notice>{work.reading.error}</Notice>{/if}
