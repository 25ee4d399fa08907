<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    note?: string;
    /** At the far end of the heading. */
    tools?: Snippet;
    children: Snippet;
  }

  let { title, note, tools, children }: Props = $props();
</script>

<section aria-label={title}>
  <div class="heading row">
    <h2>{title}</h2>
    <span class="grow muted numeric">{note}</span>
    {@render tools?.()}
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
