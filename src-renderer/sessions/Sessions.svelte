<script lang="ts">
  import MessagesSquare from '@lucide/svelte/icons/messages-square';
  import Plus from '@lucide/svelte/icons/plus';
  import { sessions } from '../data/fleet.ts';
  import { currentRoute, hrefOf } from '../data/route.ts';
  import Button from '../ui/Button.svelte';
  import Empty from '../ui/Empty.svelte';
  import Problem from '../ui/Problem.svelte';
  import { mostUrgent } from './attention.ts';
  import Session from './Session.svelte';
  import SessionList from './SessionList.svelte';
  import NewSession from './start/NewSession.svelte';

  let starting = $state(false);

  const items = $derived(sessions.value?.items ?? []);
  const id = $derived(currentRoute().id);

  // The choice goes into the address, so that the session on screen never changes by itself.
  $effect(() => {
    const urgent = id ? undefined : mostUrgent(items);
    if (urgent) location.replace(hrefOf('sessions', urgent.id));
  });

  function onkeydown(event: KeyboardEvent): void {
    if (event.key === 'n' && (event.ctrlKey || event.metaKey)) starting = true;
  }
</script>

<svelte:window {onkeydown} />

<div class="sessions">
  <div class="list">
    <header class="bar row">
      <h1 class="grow">Sessions</h1>
      <Button
        variant="quiet"
        icon={Plus}
        aria-label="New session"
        aria-keyshortcuts="Control+N Meta+N"
        onclick={() => (starting = true)}
      >
        New
      </Button>
    </header>
    <Problem error={sessions.error} />
    <SessionList sessions={items} selected={id} />
  </div>
  {#if id}
    {#key id}<Session {id} />{/key}
  {:else if sessions.value}
    <Empty icon={MessagesSquare} text="No session is running.">
      <Button variant="primary" onclick={() => (starting = true)}>Start a session</Button>
    </Empty>
  {/if}
</div>

{#if starting}<NewSession onclose={() => (starting = false)} />{/if}

<style>
  .sessions {
    display: grid;
    flex: 1;
    grid-template: 100% / clamp(184px, 22vw, 300px) minmax(0, 1fr);
    min-height: 0;
  }
  .list {
    display: flex;
    flex-direction: column;
    border-right: 1px solid var(--line);
  }
</style>
