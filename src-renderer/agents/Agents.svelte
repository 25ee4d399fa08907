<script lang="ts">
  import RefreshCw from '@lucide/svelte/icons/refresh-cw';
  import { api, type Finding } from '../data/api.ts';
  import { Attempt } from '../data/attempt.svelte.ts';
  import { agents, presets, status } from '../data/fleet.ts';
  import { oneAtATime } from '../data/one-at-a-time.ts';
  import StartDemo from '../demo/StartDemo.svelte';
  import Button from '../ui/Button.svelte';
  import Notice from '../ui/Notice.svelte';
  import Problem from '../ui/Problem.svelte';
  import BrokenFiles from './BrokenFiles.svelte';
  import OtherAgents from './OtherAgents.svelte';
  import Vendor from './Vendor.svelte';

  let findings = $state.raw<readonly Finding[]>([]);
  const looking = new Attempt();
  const look = oneAtATime(() =>
    looking.run(async () => {
      findings = (await api.presets.discover()).items;
    }),
  );
  look();

  const noAgents = $derived(agents.value?.items.length === 0);
</script>

<!-- Signing in happens in another window. -->
<svelte:window onfocus={look} />

<header class="bar row">
  <h1 class="grow">Agents</h1>
  <Button variant="quiet" icon={RefreshCw} disabled={looking.pending} onclick={look}>
    Look again
  </Button>
</header>
<div class="scroller">
  <div class="page stack">
    {#if noAgents}{@render demo()}{/if}
    <BrokenFiles />
    <section class="stack" aria-label="Coding agents">
      <div>
        <h2>Coding agents</h2>
        <p class="muted">
          Flotilla runs its own pinned copy of each, with the login and settings that you have.
        </p>
      </div>
      <Problem error={presets.error ?? looking.error} />
      {#each presets.value?.items ?? [] as preset (preset.name)}
        <Vendor {preset} finding={findings.find(({ name }) => name === preset.name)} {look} />
      {/each}
    </section>
    <OtherAgents />
    {#if !noAgents}{@render demo()}{/if}
  </div>
</div>

{#snippet demo()}
  {#if status.value?.demoRunning === false}
    <Notice>
      Step through a scripted fleet that needs no account.
      {#snippet action()}<StartDemo />{/snippet}
    </Notice>
  {/if}
{/snippet}

<style>
  .scroller {
    overflow-y: auto;
  }
  .page {
    gap: 28px;
    max-width: 860px;
    margin-inline: auto;
    padding: 24px var(--gutter);
  }
</style>
