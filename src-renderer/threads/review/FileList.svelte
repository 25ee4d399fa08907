<script lang="ts">
  import MessageSquare from '@lucide/svelte/icons/message-square';
  import type { ThreadChanges } from '../../data/api.ts';
  import { revealHidden } from '../../sessions/calls/faithful.ts';
  import type { Drafts } from './drafts.svelte.ts';

  interface Props {
    files: ThreadChanges['files'];
    drafts: Drafts;
    onpick: (path: string, index: number) => void;
  }

  let { files, drafts, onpick }: Props = $props();

  const commented = $derived(new Set(drafts.written.map(({ path }) => path)));
</script>

<nav aria-label="Files">
  {#each files as { path }, index (path)}
    {const cut = $derived(path.lastIndexOf('/') + 1)}
    <button class="row" title={path} onclick={() => onpick(path, index)}>
      <span class="grow truncate">
        {revealHidden(path.slice(cut))}
        <span class="muted small">{revealHidden(path.slice(0, cut))}</span>
      </span>
      {#if commented.has(path)}<MessageSquare aria-label="Has comments" />{/if}
    </button>
  {/each}
</nav>

<style>
  nav {
    flex: 0 0 208px;
    padding: 8px;
    overflow-y: auto;
    border-right: 1px solid var(--line);
  }
  button {
    width: 100%;
    height: 28px;
    padding: 0 8px 0 12px;
    border: 0;
    border-radius: var(--radius);
    background: none;
    text-align: left;
  }
  button:hover {
    background: var(--selected);
  }
</style>
