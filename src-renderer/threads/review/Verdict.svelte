<script lang="ts">
  import Button from '../../ui/Button.svelte';
  import Confirm from '../../ui/Confirm.svelte';
  import MergeButton from '../MergeButton.svelte';
  import type { ThreadWork } from '../thread-work.svelte.ts';

  let { work, hasComments }: { work: ThreadWork; hasComments: boolean } = $props();

  let discarding = $state(false);
</script>

<Button variant="danger" disabled={work.acting.pending} onclick={() => (discarding = true)}>
  Discard…
</Button>
{#if work.changes?.unmerged}
  <Button
    title="Commit the work on its branch, and remove only the worktree"
    disabled={work.acting.pending}
    onclick={work.keep}
  >
    Keep branch
  </Button>
{:else}
  <Button disabled={work.acting.pending} onclick={work.remove}>Remove worktree</Button>
{/if}
<MergeButton {work} yields={hasComments} />

{#if discarding}
  <Confirm
    title="Discard this work?"
    consequence="The worktree and the branch {work.own
      ?.branch} are deleted, with every file and commit in them. This cannot be undone. What you merged stays."
    action="Discard"
    dismissal="Keep it"
    confirmed={work.discard}
    onclose={() => (discarding = false)}
  />
{/if}
