<script lang="ts">
  import type { Component, Snippet } from 'svelte';

  let {
    icon: Icon,
    text,
    children,
  }: { icon?: Component; text: string; children?: Snippet } = $props();
</script>

<div class="empty stack">
  {#if Icon}<span class="icon muted"><Icon /></span>{/if}
  <p class="muted">{text}</p>
  {@render children?.()}
</div>

<style>
  .empty {
    flex: 1;
    align-items: center;
    justify-content: center;
    padding: 24px;
    text-align: center;
  }
  p {
    max-width: 46ch;
    text-wrap: balance;
  }
  .icon :global(svg) {
    display: block;
    width: 28px;
    height: 28px;
    stroke-width: 1.25;
  }
</style>
