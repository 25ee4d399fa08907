<script lang="ts">
  import Commands from '../commands/Commands.svelte';
  import { api } from '../data/api.ts';
  import { Attempt } from '../data/attempt.svelte.ts';
  import { changes } from '../data/fleet.ts';
  import { currentRoute } from '../data/route.ts';
  import { reviewedThread } from '../threads/address.ts';
  import Review from '../threads/review/Review.svelte';
  import Banners from './Banners.svelte';
  import { SCREENS } from './screens.ts';
  import Sidebar from './Sidebar.svelte';

  const Screen = $derived(SCREENS[currentRoute().screen].component);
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
      {#key reviewed}<Review id={reviewed} />{/key}
    {:else}
      <Screen />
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
