<script lang="ts" generics="Item">
  import type { Snippet } from 'svelte';
  import { VList, type VListHandle } from 'virtua/svelte';

  interface Props {
    label: string;
    items: readonly Item[];
    key: (item: Item) => string | number;
    /** There are items beyond these, still to be read. */
    partial?: boolean;
    scroller?: VListHandle;
    onscroll?: (offset: number) => void;
    children: Snippet<[Item]>;
  }

  let {
    label,
    items,
    key,
    partial,
    scroller = $bindable(),
    onscroll,
    children: content,
  }: Props = $props();
</script>

<!-- Fills its parent, and renders only the items in view. -->
<VList
  bind:this={scroller}
  data={items}
  getKey={key}
  {onscroll}
  role="list"
  aria-label={label}
  tabindex={0}
>
  {#snippet children(item: Item, index: number)}
    <div role="listitem" aria-posinset={index + 1} aria-setsize={partial ? -1 : items.length}>
      {@render content(item)}
    </div>
  {/snippet}
</VList>

<style>
  div {
    /* The list would ignore a click that comes just after a scroll. */
    pointer-events: auto;
  }
</style>
