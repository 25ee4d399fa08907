<script lang="ts">
  import { currentRoute, hrefOf } from '../data/route.ts';
  import Health from './health/Health.svelte';
  import Replay from './replay/Replay.svelte';
  import Runs from './runs/Runs.svelte';

  const TABS = [
    { page: undefined, title: 'Runs', component: Runs },
    { page: 'health', title: 'Health', component: Health },
  ];

  const id = $derived(currentRoute().id);
  const tab = $derived(TABS.find(({ page }) => page === id));
</script>

{#if tab}
  <header class="bar row">
    <h1>History</h1>
    <nav class="row" aria-label="History">
      {#each TABS as { page, title } (title)}
        <a href={hrefOf('history', page)} aria-current={page === id ? 'page' : undefined}>
          {title}
        </a>
      {/each}
    </nav>
  </header>
  <tab.component />
{:else if id}
  {#key id}<Replay {id} />{/key}
{/if}

<style>
  nav {
    gap: 2px;
    margin-left: 8px;
  }
  a {
    padding: 4px 9px;
    border-radius: var(--radius);
    color: var(--muted);
    font-weight: 500;
  }
  a:hover,
  a[aria-current] {
    background: var(--selected);
    color: var(--text);
  }
</style>
