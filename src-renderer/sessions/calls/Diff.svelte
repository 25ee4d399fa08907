<script lang="ts">
  import type { FileDiff } from '../../../src-main/api/views.ts';
  import { counted } from '../../ui/words.ts';
  import { diffBlocks, type DiffBlock } from './diff-blocks.ts';
  import { pathFrom, revealHidden } from './faithful.ts';

  let { diff, cwd }: { diff: FileDiff; cwd: string } = $props();

  // Each reading of the session brings new objects; equal strings spare the comparison.
  const { path, before, after } = $derived(diff);
  const blocks = $derived(diffBlocks({ path, before, after }));
  const count = (kind: DiffBlock['kind']): number =>
    blocks.reduce((sum, block) => sum + (block.kind === kind ? block.lines.length : 0), 0);
</script>

<figure>
  <figcaption class="row small muted" title={path}>
    <code class="grow">{revealHidden(pathFrom(cwd, path))}</code>
    <span class="numeric">
      {#if before === undefined}New file, {counted(count('added'), 'line')}{:else}+{count('added')} −{count(
          'removed',
        )}{/if}
    </span>
  </figcaption>
  {#each blocks as { kind, lines }, index (index)}
    <pre class={kind}>{revealHidden(lines.join('\n'))}</pre>
  {/each}
</figure>

<style>
  figcaption {
    padding: 6px 12px;
    overflow-wrap: anywhere;
  }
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
