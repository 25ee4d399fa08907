<script lang="ts">
  import type { Snippet } from 'svelte';

  let { children }: { children: Snippet } = $props();
</script>

<div class="scroller"><div class="page stack">{@render children()}</div></div>

<style>
  .scroller {
    position: relative;
    flex: 1;
    overflow-y: auto;
    scrollbar-gutter: stable;
  }
  .page {
    gap: 28px;
    max-width: 860px;
    min-height: 100%;
    margin-inline: auto;
    padding: 24px var(--gutter);
  }
</style>
