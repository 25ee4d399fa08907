<script lang="ts">
  import { commands } from '../commands/commands.svelte.ts';
  import KeysTaken from '../commands/KeysTaken.svelte';
  import { api } from '../data/api.ts';
  import { Attempt } from '../data/attempt.svelte.ts';
  import { status } from '../data/fleet.ts';
  import Button from '../ui/Button.svelte';
  import Notice from '../ui/Notice.svelte';
  import Problem from '../ui/Problem.svelte';
  import Warnings from './Warnings.svelte';

  /** Why the window no longer hears of changes. */
  let { lost }: { lost: string | undefined } = $props();

  const listening = $derived(status.value?.listening);
  const moving = new Attempt();

  const KEYS_TAKEN = 'knows that the keys are taken';
  let knowsOfKeys = $state(localStorage.getItem(KEYS_TAKEN) === 'true');
  $effect(() => localStorage.setItem(KEYS_TAKEN, String(knowsOfKeys)));
</script>

<div class="banners stack">
  <Problem error={lost ? `This window is out of date. ${lost}` : status.error} />
  {#if listening?.ok === false}
    {const port = $derived(listening.freePort)}
    <Notice bad>
      <strong>Agents cannot dial in:</strong>
      {moving.error ?? listening.error}
      {#snippet action()}
        {#if port !== undefined}
          <Button onclick={() => moving.run(() => api.status.listen({ port }))}>
            Use port {port}
          </Button>
        {/if}
      {/snippet}
    </Notice>
  {/if}
  <Problem error={commands.running.error} />
  {#if commands.pausesFromAnywhere === false && !knowsOfKeys}
    <KeysTaken>
      {#snippet action()}<Button onclick={() => (knowsOfKeys = true)}>Got it</Button>{/snippet}
    </KeysTaken>
  {/if}
  <Warnings warnings={status.value?.warnings ?? []} />
</div>

<style>
  .banners {
    flex: none;
    gap: 6px;
    max-height: 30vh;
    padding: 8px;
    overflow-y: auto;
    border-bottom: 1px solid var(--line);
  }
  .banners:not(:has(:global(*))) {
    display: none;
  }
</style>
