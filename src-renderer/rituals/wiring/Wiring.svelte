<script lang="ts">
  import Cable from '@lucide/svelte/icons/cable';
  import { consoleHref, NEW } from '../../console/address.ts';
  import { wiring } from '../../data/fleet.ts';
  import { currentRoute } from '../../data/route.ts';
  import Button from '../../ui/Button.svelte';
  import Empty from '../../ui/Empty.svelte';
  import LongList from '../../ui/LongList.svelte';
  import Problem from '../../ui/Problem.svelte';
  import { counted } from '../../ui/words.ts';
  import { idOf, NOUNS } from '../places.ts';
  import History from '../runs/History.svelte';
  import { circuitsOf, narrowed, rowsOf, type CircuitRow } from './rows.ts';
  import WiringRow from './WiringRow.svelte';

  /** With no more than this, all of it fits on the screen. */
  const FEW = 8;
  const UNITS = ['schedules', 'workflows', 'channels'] as const;

  let search = $state('');

  const { triggers, workflows } = $derived(wiring.value ?? { triggers: [], workflows: [] });
  const rituals = $derived([...triggers, ...workflows]);
  const circuits = $derived(circuitsOf({ triggers, workflows }));
  const rows = $derived(rowsOf(narrowed(circuits, search)));
  const id = $derived(currentRoute().id);
  const selected = $derived(rituals.find((ritual) => idOf(ritual) === id));
</script>

<header class="bar row">
  <h1>Wiring</h1>
  {#if rituals.length > FEW || search}
    <span class="grow muted truncate">
      {counted(triggers.length, 'trigger')}, {counted(workflows.length, 'workflow')}
    </span>
    <input type="search" aria-label="Filter" placeholder="Filter by name" bind:value={search} />
  {/if}
</header>
<Problem error={wiring.error} />
{#if rituals.length > 0}
  <div class="board">
    <div class="titles columns muted small" aria-hidden="true">
      <span>Triggers</span><span>Workflows</span><span>Agents</span>
    </div>
    {#if rows.length === 0}
      <Empty text="Nothing matches “{search}”." />
    {:else}
      <LongList
        label="Wires"
        items={rows}
        key={(row: CircuitRow) => `${row.index} ${row.circuit.key}`}
      >
        {#snippet children(row)}<WiringRow {...row} />{/snippet}
      </LongList>
    {/if}
  </div>
  {#if selected}{#key id}<History ritual={selected} />{/key}{/if}
{:else if wiring.value}
  <Empty
    icon={Cable}
    text="Nothing starts by itself yet. A schedule starts work at set times, a channel when a message arrives, and a workflow runs it in steps."
  >
    <div class="row">
      {#each UNITS as unit, index (unit)}
        <Button
          variant={index === 0 ? 'primary' : 'plain'}
          onclick={() => (location.hash = consoleHref(unit, NEW))}
        >
          Add a {NOUNS[unit]}
        </Button>
      {/each}
    </div>
  </Empty>
{/if}

<style>
  input[type='search'] {
    width: 200px;
    min-height: 28px;
    padding-block: 0;
  }
  .board {
    display: grid;
    flex: 1;
    grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
    min-height: 0;
    container-type: inline-size;
  }
  .titles {
    padding-top: 12px;
    font-weight: 500;
  }
  .titles span:not(:last-child) {
    grid-column: span 2;
  }
  .board :global {
    /* In container units, so that a scroll bar does not move the rows from under their titles. */
    .columns {
      --node: min(280px, (100cqw - 128px - 2 * var(--gutter)) / 3);
      display: grid;
      grid-template-columns: var(--node) 64px var(--node) 64px var(--node);
      align-items: center;
      padding-left: calc((100cqw - 128px - 3 * var(--node)) / 2);
    }
    .wires {
      fill: none;
      stroke: var(--line-strong);
      stroke-width: 1.5;
    }
    .wires .cut {
      stroke-dasharray: 2 4;
    }
    .wires :is(.held, .moving) {
      stroke: var(--accent);
      stroke-width: 2;
    }
    @media (prefers-reduced-motion: no-preference) {
      .wires .moving {
        stroke-dasharray: 7 4;
        animation: flow 0.6s linear infinite var(--direction, normal);
      }
    }
  }
  @keyframes -global-flow {
    to {
      stroke-dashoffset: -11;
    }
  }
</style>
