<script lang="ts">
  import type { RosterRow } from '../../src-main/api/views.ts';
  import LongList from '../ui/LongList.svelte';
  import AgentRow from './AgentRow.svelte';
  import Panel from './Panel.svelte';

  let { roster }: { roster: readonly RosterRow[] } = $props();
</script>

<Panel title="Agents" note={roster.length.toLocaleString('en')}>
  <div class="roster" style:--rows={roster.length}>
    <LongList label="Agents" items={roster} key={(agent) => agent.arrival}>
      {#snippet children(agent)}<AgentRow {agent} />{/snippet}
    </LongList>
  </div>
</Panel>

<style>
  .roster {
    --row-height: 34px;
    height: min(var(--rows) * var(--row-height) + 8px, 40vh);
  }
</style>
