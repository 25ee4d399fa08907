<script lang="ts">
  import type { DelegationRecord } from '../../src-main/api/views.ts';
  import { sessions } from '../data/fleet.ts';
  import { hrefOf } from '../data/route.ts';
  import type { Branch } from '../data/trees.ts';
  import { readablePrompt } from '../rituals/inputs.ts';
  import { stateOf } from '../sessions/attention.ts';
  import Age from '../ui/Age.svelte';
  import StateIcon from '../ui/StateIcon.svelte';

  let { item: delegation, depth }: Branch<DelegationRecord> = $props();

  // To the router, held work is still running; its session knows better.
  const session = $derived(sessions.value?.items.find((one) => one.delegation === delegation.id));
</script>

<svelte:element
  this={delegation.session ? 'a' : 'div'}
  class="delegation nested"
  href={delegation.session && hrefOf('sessions', delegation.session)}
  style:--depth={depth}
>
  <StateIcon state={session ? stateOf(session) : delegation.status} />
  <span class="truncate">
    <strong>{delegation.to}</strong>
    <span class="muted">from {delegation.from}</span>
  </span>
  <Age since={delegation.createdAt} />
  <span class="prompt muted small truncate">
    {readablePrompt(delegation.to, delegation.prompt)}
  </span>
</svelte:element>

<style>
  .delegation {
    --inset: var(--gutter);
    padding-block: 5px;
    padding-right: var(--gutter);
  }
  a:hover {
    background-color: var(--wash);
  }
  .prompt {
    grid-column: 2 / -1;
  }
</style>
