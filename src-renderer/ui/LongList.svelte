<script lang="ts" generics="Item">
  import type { Snippet } from 'svelte';
  import { VList } from 'virtua/svelte';

  interface Props {
    label: string;
    items: readonly Item[];
    key: (item: Item) => string | number;
    children: Snippet<[Item]>;
  }

  let { label, items, key, children: content }: Props = $props();
</script>

<!-- Fills its parent, and renders only the items in view. -->
<VList data={items} getKey={key} role="list" aria-label={label} tabindex={0}>
  {#snippet children(item: Item, index: number)}
    <div role="listitem" aria-posinset={index + 1} aria-setsize={items.length}>
      {@render content(item)}
    </div>
  {/snippet}
</VList>
