<script lang="ts">
  import Search from '@lucide/svelte/icons/search';
  import type { DelegationStatus } from '../../../src-main/api/views.ts';
  import { lobby } from '../../data/fleet.ts';
  import { STATES } from '../../ui/states.ts';
  import { alphabet } from '../../ui/words.ts';
  import { nameOf, PERIODS } from '../figures.ts';
  import { filter } from './filter.svelte.ts';

  /** The agents in the results, which may have left since. */
  let { seen }: { seen: readonly string[] } = $props();

  const STATUSES: readonly DelegationStatus[] = [
    'running',
    'queued',
    'completed',
    'failed',
    'timeout',
    'target_disconnected',
    'cancelled',
    'interrupted',
  ];

  const present = $derived(lobby.value?.roster.map(({ id }) => id) ?? []);
  const agents = $derived(
    [...new Set([...present, ...seen, ...(filter.agent ? [filter.agent] : [])])].sort(
      alphabet.compare,
    ),
  );
</script>

<div class="search">
  <span class="row muted"><Search /></span>
  <!-- svelte-ignore a11y_autofocus (the screen is for searching) -->
  <input
    type="search"
    aria-label="Search history"
    placeholder="Search prompts, results, commands and paths"
    autofocus
    bind:value={filter.q}
  />
</div>
<select aria-label="Agent" bind:value={filter.agent}>
  <option value={undefined}>Any agent</option>
  {#each agents as value (value)}<option {value}>{nameOf(value)}</option>{/each}
</select>
<select aria-label="Status" bind:value={filter.status}>
  <option value={undefined}>Any status</option>
  {#each STATUSES as value (value)}<option {value}>{STATES[value].label}</option>{/each}
</select>
<select aria-label="Time" bind:value={filter.period}>
  <option value={undefined}>Any time</option>
  {#each Object.entries(PERIODS) as [value, { label }] (value)}
    <option {value}>{label}</option>
  {/each}
</select>

<style>
  .search {
    position: relative;
    flex: 1;
  }
  @media (width < 1000px) {
    .search {
      flex-basis: 100%;
    }
    select {
      flex: 1;
    }
  }
  span {
    position: absolute;
    inset: 0 auto 0 10px;
  }
  input[type='search'] {
    padding-left: 30px;
  }
  select {
    width: 128px;
    text-overflow: ellipsis;
  }
</style>
