<script lang="ts">
  import type { RosterRow } from '../../src-main/api/views.ts';
  import Tag from '../ui/Tag.svelte';
  import { GATE_WORDS } from '../ui/words.ts';

  let { agent }: { agent: RosterRow } = $props();

  const labels = $derived(Object.entries(agent.labels).map(([key, value]) => `${key}: ${value}`));
</script>

<div class="agent">
  <span class="truncate" title={agent.description ?? agent.id}>
    <span class="muted">{agent.namespace}/</span><strong>{agent.name}</strong>
    <span class="description muted">{agent.description}</span>
  </span>
  <span class="labels row" title={labels.join('\n')}>
    {#each labels as text, index (index)}<Tag {text} />{/each}
  </span>
  <span class="small truncate">{agent.kind} {agent.type}</span>
  <span class="small truncate">
    <span class="visually-hidden">Gate stops </span>{GATE_WORDS[agent.gate]}
  </span>
  <span class="row" title="Delegations in hand, and its capacity">
    <progress value={agent.active} max={agent.capacity || 1} aria-label="Load of {agent.id}"
    ></progress>
    <span class="muted small numeric">{agent.active}/{agent.capacity}</span>
  </span>
</div>

<style>
  .agent {
    display: grid;
    grid-template-columns: var(--columns);
    align-items: center;
    gap: 12px;
    height: var(--row-height);
    padding: 0 var(--gutter);
  }
  .agent:hover {
    background: var(--wash);
  }
  .description {
    margin-left: 6px;
  }
  .labels {
    gap: 4px;
    overflow: hidden;
  }
  progress {
    flex: none;
    width: 44px;
  }
</style>
