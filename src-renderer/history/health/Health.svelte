<script lang="ts">
  import Activity from '@lucide/svelte/icons/activity';
  import type { HealthWindow } from '../../../src-main/api/views.ts';
  import { api } from '../../data/api.ts';
  import { changes } from '../../data/fleet.ts';
  import { Live } from '../../data/live.svelte.ts';
  import { goTo } from '../../data/route.ts';
  import Button from '../../ui/Button.svelte';
  import Empty from '../../ui/Empty.svelte';
  import Problem from '../../ui/Problem.svelte';
  import { alphabet, counted, passesFilter } from '../../ui/words.ts';
  import { cost, PERIODS } from '../figures.ts';
  import AgentCard from './AgentCard.svelte';

  /** About as many cards as show without scrolling. */
  const FEW = 4;

  const health = new Live(changes, 'lobby', () => api.history.health({}));
  let period = $state<HealthWindow>('day');
  let filter = $state('');

  /** Agents with failures come first. */
  const items = $derived(
    (health.value?.items ?? [])
      .filter((item) => item[period].ended > 0)
      .sort((a, b) => b[period].failed - a[period].failed || alphabet.compare(a.agent, b.agent)),
  );
  const shown = $derived(items.filter(({ agent }) => passesFilter(filter, agent)));

  const total = (figure: 'ended' | 'failed' | 'costed' | 'costUsd'): number =>
    shown.reduce((sum, item) => sum + (item[period][figure] ?? 0), 0);
  const totals = $derived(
    [
      counted(shown.length, 'agent'),
      `${counted(total('ended'), 'run')}, ${total('failed').toLocaleString('en')} failed`,
      total('costed') > 0 &&
        `${total('costed') < total('ended') ? 'at least ' : ''}${cost(total('costUsd'))}`,
    ].filter(Boolean),
  );
</script>

<div class="tools row">
  <div class="periods row grow" role="group" aria-label="Period">
    {#each Object.entries(PERIODS) as [name, { label }] (name)}
      <Button
        variant="quiet"
        aria-pressed={name === period}
        onclick={() => (period = name as HealthWindow)}
      >
        {label}
      </Button>
    {/each}
  </div>
  {#if shown.length > 0}<span class="muted small numeric">{totals.join(' · ')}</span>{/if}
  {#if items.length > FEW || filter}
    <input type="search" aria-label="Filter the agents" placeholder="Filter" bind:value={filter} />
  {/if}
</div>
<Problem error={health.error} />
{#if shown.length > 0}
  <div class="cards">
    {#each shown as item (item.agent)}<AgentCard {item} {period} />{/each}
  </div>
{:else if items.length > 0}
  <Empty text="No agent's name matches the filter." />
{:else if health.value}
  <Empty icon={Activity} text="No agent finished any work in the last {period}.">
    {#if health.value.items.length > 0}
      <Button onclick={() => (period = 'week')}>Show the last week</Button>
    {:else}
      <Button variant="primary" onclick={() => goTo('sessions')}>Go to Sessions</Button>
    {/if}
  </Empty>
{/if}

<style>
  .tools {
    flex-wrap: wrap;
    gap: 8px 12px;
    padding: 11px var(--gutter);
  }
  input[type='search'] {
    width: 160px;
  }
  @media (width < 1000px) {
    .tools > span {
      flex-basis: 100%;
      order: 1;
    }
  }
  .periods {
    gap: 2px;
  }
  .cards {
    display: grid;
    flex: 1;
    grid-template-columns: repeat(auto-fill, minmax(440px, 1fr));
    align-content: start;
    gap: 12px;
    min-height: 0;
    padding: 0 var(--gutter) var(--gutter);
    overflow-y: auto;
  }
</style>
