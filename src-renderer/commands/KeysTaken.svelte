<script lang="ts">
  import type { Snippet } from 'svelte';
  import Notice from '../ui/Notice.svelte';
  import { commands } from './commands.svelte.ts';

  let { action }: { action?: Snippet } = $props();
</script>

<Notice {action}>
  {commands.keysOf('pauseAll')?.printed} pauses all only in this window: another program has taken those
  keys, or this desktop does not give them out.
</Notice>
