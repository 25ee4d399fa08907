<script lang="ts">
  import Bot from '@lucide/svelte/icons/bot';
  import Tags from '@lucide/svelte/icons/tags';
  import Workflow from '@lucide/svelte/icons/workflow';
  import type { Ritual } from '../../../src-main/api/wiring.ts';
  import { formHref, NOUNS } from '../places.ts';
  import { flowOf, strongest } from './flow.ts';
  import Node from './Node.svelte';
  import RitualNode from './RitualNode.svelte';
  import type { CircuitRow } from './rows.ts';
  import Wire from './Wire.svelte';

  let { circuit, index }: CircuitRow = $props();

  const { triggers, workflow, reaches } = $derived(circuit);
  const [first, trigger, reach] = $derived([index === 0, triggers[index], reaches[index]] as const);
  const destination = $derived(workflow?.name ?? reaches[0]?.target);
  const inflows = $derived(triggers.slice(index).map(flowOf));

  function editOf(ritual: Ritual, to: string): { href: string; label: string } {
    return {
      href: formHref(ritual),
      label: `Edit ${NOUNS[ritual.unit]} ${ritual.name}, wired to ${to}`,
    };
  }
</script>

<div class={['columns', { first }]}>
  {#if trigger}
    <RitualNode ritual={trigger} />
    {#if destination}
      <Wire
        {first}
        flows={inflows}
        broken={trigger.state !== 'live'}
        edit={editOf(trigger, destination)}
      />
    {/if}
  {:else if first}
    <p class="unfed muted small">No trigger</p>
  {/if}

  {#if first && workflow}
    <div class="middle">
      {#if workflow.entry}
        <RitualNode ritual={workflow.entry} />
      {:else}
        <Node icon={Workflow} name={workflow.name} about="No such workflow" tone="missing" />
      {/if}
    </div>
  {:else if reach && !workflow}
    <svg class="through wires" width="100%" height="56" aria-hidden="true">
      <line x1="0" x2="100%" y1="28" y2="28" class={strongest(inflows)} />
    </svg>
  {/if}

  {#if reach}
    {const { target, agents, problem } = $derived(reach)}
    {const entry = $derived(workflow?.entry)}
    {#if entry}
      <div class="outwards">
        <Wire
          spreads
          {first}
          flows={reaches.slice(index).map(flowOf)}
          broken={entry.state !== 'live'}
          edit={editOf(entry, target)}
        />
      </div>
    {/if}
    <div class="last">
      <Node
        icon={target.includes(': ') ? Tags : Bot}
        name={target}
        about={problem ?? agents.join(', ')}
        tone={problem ? 'missing' : 'plain'}
      />
    </div>
  {/if}
</div>

<style>
  .columns {
    grid-template-rows: 56px;
  }
  .first {
    padding-top: 14px;
  }
  .unfed {
    grid-column: 1 / 3;
    padding-right: 12px;
    text-align: right;
    line-height: 56px;
  }
  .middle {
    grid-column: 3;
  }
  .through {
    grid-column: 3 / 5;
  }
  .outwards {
    grid-column: 4;
  }
  .last {
    grid-column: 5;
  }
</style>
