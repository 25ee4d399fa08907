<script lang="ts">
  import Activity from '@lucide/svelte/icons/activity';
  import type { HealthWindow } from '../../../src-main/api/views.ts';
  import { api } from '../../data/api.ts';
  import { changes } from '../../data/fleet.ts';
  import { Live } from '../../data/live.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Empty from '../../ui/Empty.svelte';
  import Problem from '../../ui/Problem.svelte';
  import { counted } from '../../ui/words.ts';
  import { PERIODS } from '../figures.ts';
  import AgentCard from './AgentCard.svelte';

  const health = new Live(changes, 'lobby', () => api.history.health({}));
  let period = $state<HealthWindow>('day');

  /** Agents with failures come first. */
  const items = $derived(
    (health.value?.items ?? [])
      .filter((item) => item[period].ended > 0)
      .sort((a, b) => b[period].failed - a[period].failed || a.agent.localeCompare(b.agent)),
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
  {#if items.length > 0}<span class="muted small">{counted(items.length, 'agent')}</span>{/if}
</div>
<Problem error={health.error} />
{#if items.length > 0}
  <div class="cards">
    {#each items as item (item.agent)}<AgentCard {item} {period} />{/each}
  </div>
{:else if health.value}
  <Empty icon={Activity} text="No agent finished any work in the last {period}." />
{/if}

<style>
  .tools {
    padding: 11px var(--gutter);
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
