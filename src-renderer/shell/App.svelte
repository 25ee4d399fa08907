<script lang="ts">
  import Commands from '../commands/Commands.svelte';
  import { api } from '../data/api.ts';
  import { Attempt } from '../data/attempt.svelte.ts';
  import { changes } from '../data/fleet.ts';
  import { currentRoute } from '../data/route.ts';
  import { reviewedThread } from '../threads/address.ts';
  import Problem from '../ui/Problem.svelte';
  import Banners from './Banners.svelte';
  import { SCREENS } from './screens.ts';
  import Sidebar from './Sidebar.svelte';

  const UNREADABLE = "Flotilla's files have changed since it started. Quit it and open it again.";

  const screen = $derived(currentRoute().screen);
  const reviewed = $derived(reviewedThread());

  const following = new Attempt();
  void following.run(async () => {
    await changes.follow(await api.changes());
    throw new Error('The fleet has stopped.');
  });
</script>

<div class="window">
  <Sidebar />
  <main>
    <Banners lost={following.error} />
    {#if reviewed}
      {#key reviewed}
        {#await import('../threads/review/Review.svelte') then { default: Review }}
          <Review id={reviewed} />
        {:catch}
          <Problem error={UNREADABLE} />
        {/await}
      {/key}
    {:else}
      {#key screen}
        {#await SCREENS[screen].load() then { default: Screen }}
          <Screen />
        {:catch}
          <Problem error={UNREADABLE} />
        {/await}
      {/key}
    {/if}
  </main>
</div>
<Commands />

<style>
  .window {
    display: grid;
    grid-template: 100% / auto minmax(0, 1fr);
    height: 100%;
  }
  main {
    display: flex;
    flex-direction: column;
  }
</style>
