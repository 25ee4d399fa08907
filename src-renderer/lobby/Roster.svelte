<script lang="ts">
  import type { RosterRow } from '../../src-main/api/views.ts';
  import LongList from '../ui/LongList.svelte';
  import { alphabet, passesFilter } from '../ui/words.ts';
  import AgentRow from './AgentRow.svelte';
  import Panel from './Panel.svelte';

  let { roster }: { roster: readonly RosterRow[] } = $props();

  /** About as many as the panel shows without scrolling. */
  const FEW = 8;

  let filter = $state('');

  const many = $derived(roster.length > FEW);
  // Among many, those at work come first, or they would be out of sight.
  const rank = ({ active }: RosterRow): number => (many && active > 0 ? 0 : 1);
  const shown = $derived(
    roster.filter(matches).sort((a, b) => rank(a) - rank(b) || alphabet.compare(a.id, b.id)),
  );

  function matches({ id, description, labels }: RosterRow): boolean {
    const tags = Object.entries(labels).map(([key, value]) => `${key}: ${value}`);
    return passesFilter(filter, id, description, ...tags);
  }
</script>

<Panel
  title="Agents"
  note={(filter ? `${shown.length} of ` : '') + roster.length.toLocaleString('en')}
>
  {#snippet tools()}
    {#if many || filter}
      <input
        type="search"
        aria-label="Filter the agents"
        placeholder="Filter"
        bind:value={filter}
      />
    {/if}
  {/snippet}
  <div class="roster" style:--rows={roster.length}>
    <div class="columns muted small" aria-hidden="true">
      <span>Name</span><span>Labels</span><span>Kind</span><span>Gate stops</span><span>Load</span>
    </div>
    <LongList label="Agents" items={shown} key={(agent: RosterRow) => agent.arrival}>
      {#snippet children(agent)}<AgentRow {agent} />{/snippet}
    </LongList>
  </div>
</Panel>

<style>
  input[type='search'] {
    width: 220px;
    min-height: 26px;
    padding-block: 0;
  }
  .roster {
    --row-height: 34px;
    --columns: minmax(130px, 5fr) minmax(0, 3fr) 96px 120px 84px;
    display: grid;
    grid-template-rows: auto min(var(--rows) * var(--row-height) + 8px, 34vh);
  }
  .columns {
    display: grid;
    grid-template-columns: var(--columns);
    gap: 12px;
    padding: 0 var(--gutter) 2px;
    overflow: hidden;
  }
  /* The headings line up with the rows whether or not the rows scroll. */
  .roster > :global(*) {
    scrollbar-gutter: stable;
  }
</style>
