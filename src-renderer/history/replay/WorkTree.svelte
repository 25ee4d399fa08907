<script lang="ts">
  import { inTreeOrder, type Branch } from '../../data/trees.ts';
  import { readablePrompt } from '../../rituals/inputs.ts';
  import Glyph from '../../ui/Glyph.svelte';
  import LongList from '../../ui/LongList.svelte';
  import { STATES } from '../../ui/states.ts';
  import { nameOf } from '../figures.ts';
  import type { ReplayedWork } from './moment.ts';

  interface Props {
    work: readonly ReplayedWork[];
    selected: string;
    onselect: (id: string) => void;
  }

  let { work, selected, onselect }: Props = $props();
</script>

<div class="tree">
  <LongList
    label="Tree"
    items={inTreeOrder(work, ({ parentId }) => parentId)}
    key={({ item }: Branch<ReplayedWork>) => item.id}
  >
    {#snippet children({ item, depth }: Branch<ReplayedWork>)}
      <button
        type="button"
        class="nested"
        style:--depth={depth}
        aria-current={item.id === selected}
        onclick={() => {
          onselect(item.id);
        }}
      >
        <Glyph shape={STATES[item.state].shape} />
        <strong class="truncate">{nameOf(item.to)}</strong>
        <span class="muted small">{STATES[item.state].label}</span>
        <span class="prompt muted small truncate">{readablePrompt(item.to, item.prompt)}</span>
      </button>
    {/snippet}
  </LongList>
</div>

<style>
  .tree {
    padding: 6px;
    border-right: 1px solid var(--line);
  }
  button {
    --inset: 14px;
    width: 100%;
    padding-right: 8px;
    border: 0;
    border-radius: var(--radius);
    text-align: left;
  }
  button:hover,
  button[aria-current='true'] {
    background-color: var(--selected);
  }
  .prompt {
    grid-column: 2 / -1;
  }
</style>
