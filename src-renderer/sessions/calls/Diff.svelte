<script lang="ts">
  import type { FileDiff } from '../../../src-main/api/views.ts';
  import { counted } from '../../ui/words.ts';
  import { diffBlocks, type DiffBlock } from './diff-blocks.ts';
  import DiffLines from './DiffLines.svelte';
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
  <DiffLines {blocks} />
</figure>

<style>
  figcaption {
    padding: 6px 12px;
    overflow-wrap: anywhere;
  }
</style>
