<script lang="ts">
  import { currentRoute, hrefOf } from '../data/route.ts';
  import Tabs from '../ui/Tabs.svelte';
  import Health from './health/Health.svelte';
  import Replay from './replay/Replay.svelte';
  import Runs from './runs/Runs.svelte';

  const TABS = [
    { href: hrefOf('history'), title: 'Runs', component: Runs },
    { href: hrefOf('history', 'health'), title: 'Health', component: Health },
  ];

  const id = $derived(currentRoute().id);
  const tab = $derived(TABS.find(({ href }) => href === hrefOf('history', id)));
</script>

{#if tab}
  <header class="bar row">
    <h1>History</h1>
    <Tabs label="History" tabs={TABS} current={tab.href} />
  </header>
  <tab.component />
{:else if id}
  {#key id}<Replay {id} />{/key}
{/if}
