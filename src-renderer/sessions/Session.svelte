<script lang="ts">
  import { api } from '../data/api.ts';
  import { changes } from '../data/fleet.ts';
  import { Live } from '../data/live.svelte.ts';
  import DemoHint from '../demo/DemoHint.svelte';
  import Empty from '../ui/Empty.svelte';
  import Problem from '../ui/Problem.svelte';
  import HeldCall from './calls/HeldCall.svelte';
  import Composer from './Composer.svelte';
  import Condition from './Condition.svelte';
  import Controls from './Controls.svelte';
  import NextSession from './NextSession.svelte';
  import SessionHeader from './SessionHeader.svelte';
  import Transcript from './transcript/Transcript.svelte';

  /** Fixed for the life of the component. */
  let { id }: { id: string } = $props();

  const view = new Live(changes, 'sessions', () => api.sessions.get({ id }));
</script>

{#if view.value}
  {const session = $derived(view.value)}
  <section class="session" aria-label="Session">
    <SessionHeader {session} />
    <Transcript {session} />
    <div class="dock stack">
      <Problem error={view.error} />
      <Condition {session} />
      {#if session.live}
        <DemoHint {session} />
        {#if session.held.length > 0}
          <div class="holds stack">
            {#each session.held as hold (hold.id)}<HeldCall {hold} {session} />{/each}
          </div>
        {/if}
        <Controls {session} />
        {#if session.mode === 'session'}<Composer {session} />{/if}
      {:else}
        <NextSession />
      {/if}
    </div>
  </section>
{:else if view.error}
  <Empty text={view.error} />
{/if}

<style>
  .session {
    /* Centres a column of readable width. */
    --margin: max(var(--gutter), (100cqw - 820px) / 2);
    display: flex;
    flex-direction: column;
    container-type: inline-size;
  }
  .dock {
    gap: 8px;
    max-height: 72%;
    padding: 12px var(--margin);
    overflow-y: auto;
    border-top: 1px solid var(--line);
  }
  /* The held calls give way, so that the controls stay in view. */
  .holds {
    gap: 8px;
    min-height: 88px;
    overflow-y: auto;
  }
  .dock:not(:has(:global(*))) {
    display: none;
  }
</style>
