<script lang="ts">
  import InboxIcon from '@lucide/svelte/icons/inbox';
  import { grants, inbox } from '../data/fleet.ts';
  import { goTo } from '../data/route.ts';
  import Button from '../ui/Button.svelte';
  import Empty from '../ui/Empty.svelte';
  import Page from '../ui/Page.svelte';
  import Problem from '../ui/Problem.svelte';
  import Grants from './Grants.svelte';
  import Item from './Item.svelte';
</script>

<header class="bar row"><h1>Inbox</h1></header>
<Page>
  <Problem error={inbox.error} />
  {#if inbox.value?.items.length === 0}
    <Empty icon={InboxIcon} text="Nothing waits for you.">
      <Button onclick={() => goTo('sessions')}>Go to Sessions</Button>
    </Empty>
  {:else if inbox.value}
    <h2 class="visually-hidden">Waiting for you, oldest first</h2>
    {#each inbox.value.items as item (item.id)}<Item {item} />{/each}
  {/if}
  {#if grants.error ?? grants.value?.items.length}<Grants />{/if}
</Page>
