<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import type { ThreadChanges } from '../data/api.ts';
  import { revealHidden } from '../sessions/calls/faithful.ts';

  interface Props {
    file: ThreadChanges['files'][number];
    open: boolean;
    ontoggle: () => void;
  }

  let { file, open, ontoggle }: Props = $props();

  const STATUS_WORDS = { added: 'New', modified: '', deleted: 'Deleted', renamed: 'Renamed' };
</script>

<button class="row" aria-expanded={open} onclick={ontoggle}>
  <ChevronRight />
  <code class="grow">{revealHidden(file.path)}</code>
  <span class="muted small numeric">
    {STATUS_WORDS[file.status]}
    {#if file.added > 0}<span class="added">+{file.added}</span>{/if}
    {#if file.removed > 0}<span class="removed">−{file.removed}</span>{/if}
  </span>
</button>
{#if open}
  {#if file.renamedFrom}<p class="muted small">From {revealHidden(file.renamedFrom)}</p>{/if}
  {#if file.binary || file.tooLarge}
    <p class="muted small">{file.tooLarge ?? 'A binary file.'}</p>
  {:else if (file.before ?? '') === (file.after ?? '')}
    <p class="muted small">No line has changed.</p>
  {/if}
{/if}

<style>
  button {
    position: sticky;
    top: 0;
    z-index: 1;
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
  .added {
    color: var(--good);
  }
  .removed {
    color: var(--bad);
  }
  p {
    padding: 6px 12px;
    overflow-wrap: anywhere;
  }
</style>
