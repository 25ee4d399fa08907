<script lang="ts">
  import { SvelteMap } from 'svelte/reactivity';
  import type { ThreadChanges } from '../data/api.ts';
  import DiffLines from '../sessions/calls/DiffLines.svelte';
  import { diffBlocks } from '../sessions/calls/diff-blocks.ts';
  import { counted } from '../ui/words.ts';
  import FileHeading from './FileHeading.svelte';

  let { files, fileCount }: ThreadChanges = $props();

  /** More diffs than these are made only when asked for. */
  const OPEN_AT_FIRST = 5;

  const toggled = new SvelteMap<string, boolean>();
</script>

<ul aria-label="Changed files">
  {#each files as file, index (file.path)}
    {const { path, before, after = '' } = $derived(file)}
    {const open = $derived(toggled.get(path) ?? index < OPEN_AT_FIRST)}
    <li>
      <FileHeading {file} {open} ontoggle={() => toggled.set(path, !open)} />
      {#if open}<DiffLines blocks={diffBlocks({ path, before, after })} />{/if}
    </li>
  {/each}
</ul>
{#if fileCount === 0}
  <p class="muted">No file has changed.</p>
{:else if fileCount > files.length}
  <p class="muted">And {counted(fileCount - files.length, 'more file')}.</p>
{/if}

<style>
  ul {
    padding: 0;
    list-style: none;
  }
  li {
    border-top: 1px solid var(--line);
  }
  p {
    padding: 6px 12px;
    overflow-wrap: anywhere;
  }
</style>
