<script lang="ts">
  import type { Snippet } from 'svelte';

  let { title, note, children }: { title: string; note?: string; children: Snippet } = $props();
</script>

<section aria-label={title}>
  <div class="heading row">
    <h2>{title}</h2>
    <span class="muted numeric">{note}</span>
  </div>
  {@render children()}
</section>

<style>
  section {
    display: grid;
    grid-template: 40px minmax(0, 1fr) / minmax(0, 1fr);
    min-height: 0;
    background: var(--canvas);
  }
  .heading {
    padding: 0 var(--gutter);
  }
</style>
