<script lang="ts">
  import type { DiffBlock } from './diff-blocks.ts';
  import { revealHidden } from './faithful.ts';

  let { blocks }: { blocks: readonly DiffBlock[] } = $props();
</script>

{#each blocks as { kind, lines }, index (index)}
  <pre class={kind}>{revealHidden(lines.join('\n'))}</pre>
{/each}

<style>
  pre {
    padding: 0 12px 0 calc(12px + 2ch);
    line-height: 20px;
    text-indent: -2ch each-line;
  }
  .added {
    background: var(--good-wash);
  }
  .removed {
    background: var(--bad-wash);
  }
  .same,
  .gap {
    color: var(--muted);
  }
</style>
