<script lang="ts">
  import RefreshCw from '@lucide/svelte/icons/refresh-cw';
  import { consoleHref } from '../console/address.ts';
  import { api, type Finding } from '../data/api.ts';
  import { Attempt } from '../data/attempt.svelte.ts';
  import { agents, presets, status } from '../data/fleet.ts';
  import { oneAtATime } from '../data/one-at-a-time.ts';
  import StartDemo from '../demo/StartDemo.svelte';
  import Button from '../ui/Button.svelte';
  import Notice from '../ui/Notice.svelte';
  import Page from '../ui/Page.svelte';
  import Problem from '../ui/Problem.svelte';
  import { counted } from '../ui/words.ts';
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

  const count = $derived(agents.value?.items.length);
  const noAgents = $derived(count === 0);
</script>

<!-- Signing in happens in another window. -->
<svelte:window onfocus={look} />

<header class="bar row">
  <h1 class="grow">Agents</h1>
  {#if count}<a href={consoleHref('agents')}>{counted(count, 'agent')} in the Console</a>{/if}
  <Button variant="quiet" icon={RefreshCw} disabled={looking.pending} onclick={look}>
    Look again
  </Button>
</header>
<Page>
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
</Page>

{#snippet demo()}
  {#if status.value?.demoRunning === false}
    <Notice>
      Step through a scripted fleet that needs no account.
      {#snippet action()}<StartDemo />{/snippet}
    </Notice>
  {/if}
{/snippet}

<style>
  a {
    color: var(--accent);
  }
</style>
