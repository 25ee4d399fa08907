<script lang="ts">
  import GitMerge from '@lucide/svelte/icons/git-merge';
  import Button from '../ui/Button.svelte';
  import type { ThreadWork } from './thread-work.svelte.ts';

  /** `yields`: another button is the likelier next step. */
  let { work, yields = false }: { work: ThreadWork; yields?: boolean } = $props();
</script>

<Button
  variant={work.changes?.unmerged && !yields ? 'primary' : 'plain'}
  icon={GitMerge}
  disabled={work.acting.pending || !work.changes?.unmerged}
  onclick={work.merge}
>
  Merge
</Button>
