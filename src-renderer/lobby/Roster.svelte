<script lang="ts">
  import type { RosterRow } from '../../src-main/api/views.ts';
  import LongList from '../ui/LongList.svelte';
  import AgentRow from './AgentRow.svelte';
  import Panel from './Panel.svelte';

  let { roster }: { roster: readonly RosterRow[] } = $props();
</script>

<Panel title="Agents" note={roster.length.toLocaleString('en')}>
  <div class="roster" style:--rows={roster.length}>
    <div class="columns muted small" aria-hidden="true">
      <span>Name</span><span>Labels</span><span>Kind</span><span>Gate stops</span><span>Load</span>
    </div>
    <LongList label="Agents" items={roster} key={(agent: RosterRow) => agent.arrival}>
      {#snippet children(agent)}<AgentRow {agent} />{/snippet}
    </LongList>
  </div>
</Panel>

<style>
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
