<script lang="ts">
  import Info from '@lucide/svelte/icons/info';
  import type { Snippet } from 'svelte';
  import Glyph from './Glyph.svelte';

  interface Props {
    bad?: boolean;
    children: Snippet;
    action?: Snippet;
  }

  let { bad = false, children, action }: Props = $props();
</script>

<div class={['notice row', { bad }]} role={bad ? 'alert' : 'status'}>
  <span class="row muted">
    {#if bad}<Glyph shape="cross" />{:else}<Info />{/if}
  </span>
  <div class="text grow">{@render children()}</div>
  {@render action?.()}
</div>

<style>
  .notice {
    flex: none;
    padding: 6px 10px;
    border-radius: var(--radius);
    background: var(--wash);
  }
  .bad {
    background: var(--bad-wash);
  }
  .text {
    overflow-wrap: anywhere;
  }
</style>
