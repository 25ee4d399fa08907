<script lang="ts">
  import InboxIcon from '@lucide/svelte/icons/inbox';
  import { inbox } from '../data/fleet.ts';
  import Empty from '../ui/Empty.svelte';
  import Problem from '../ui/Problem.svelte';
  import Grants from './Grants.svelte';
  import Item from './Item.svelte';
</script>

<header class="bar row"><h1>Inbox</h1></header>
<div class="scroller">
  <div class="page stack">
    <Problem error={inbox.error} />
    {#if inbox.value?.items.length === 0}
      <div class="clear stack"><Empty icon={InboxIcon} text="Nothing waits for you." /></div>
    {:else if inbox.value}
      <h2 class="visually-hidden">Waiting for you, oldest first</h2>
      {#each inbox.value.items as item (item.id)}<Item {item} />{/each}
    {/if}
    <Grants />
  </div>
</div>

<style>
  .scroller {
    position: relative;
    overflow-y: auto;
  }
  .page {
    gap: 24px;
    max-width: 860px;
    margin-inline: auto;
    padding: 20px var(--gutter) 28px;
  }
  .clear {
    height: 40vh;
  }
</style>
