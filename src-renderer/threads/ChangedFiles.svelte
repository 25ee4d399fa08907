<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import { SvelteMap } from 'svelte/reactivity';
  import type { ThreadChanges } from '../data/api.ts';
  import DiffLines from '../sessions/calls/DiffLines.svelte';
  import { diffBlocks } from '../sessions/calls/diff-blocks.ts';
  import { revealHidden } from '../sessions/calls/faithful.ts';
  import { counted } from '../ui/words.ts';

  let { files, fileCount }: ThreadChanges = $props();

  /** More diffs than these are made only when asked for. */
  const OPEN_AT_FIRST = 5;
  const STATUS_WORDS = { added: 'New', modified: '', deleted: 'Deleted', renamed: 'Renamed' };

  const toggled = new SvelteMap<string, boolean>();
</script>

<ul aria-label="Changed files">
  {#each files as file, index (file.path)}
    {const { path, before, after = '' } = $derived(file)}
    {const open = $derived(toggled.get(path) ?? index < OPEN_AT_FIRST)}
    <li>
      <button class="row" aria-expanded={open} onclick={() => toggled.set(path, !open)}>
        <ChevronRight />
        <code class="grow">{revealHidden(path)}</code>
        <span class="muted small numeric">
          {STATUS_WORDS[file.status]}
          {#if !file.binary}+{file.added} −{file.removed}{/if}
        </span>
      </button>
      {#if open}
        {#if file.renamedFrom}<p class="muted small">From {revealHidden(file.renamedFrom)}</p>{/if}
        {#if file.binary || file.tooLarge}
          <p class="muted small">{file.tooLarge ?? 'A binary file.'}</p>
        {:else}
          <DiffLines blocks={diffBlocks({ path, before, after })} />
        {/if}
      {/if}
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
  button {
    gap: 4px;
    width: 100%;
    padding: 6px 12px 6px 8px;
    border: 0;
    background: var(--chrome);
    text-align: left;
    overflow-wrap: anywhere;
  }
  [aria-expanded='true'] > :global(svg) {
    rotate: 90deg;
  }
  p {
    padding: 6px 12px;
    overflow-wrap: anywhere;
  }
</style>
