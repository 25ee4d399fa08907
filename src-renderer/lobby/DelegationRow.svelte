<script lang="ts">
  import { sessions } from '../data/fleet.ts';
  import { hrefOf } from '../data/route.ts';
  import { stateOf } from '../sessions/attention.ts';
  import Age from '../ui/Age.svelte';
  import StateIcon from '../ui/StateIcon.svelte';
  import type { Branch } from './trees.ts';

  let { delegation, depth }: Branch = $props();

  // To the router, held work is still running; its session knows better.
  const session = $derived(sessions.value?.items.find((one) => one.delegation === delegation.id));
</script>

<svelte:element
  this={delegation.session ? 'a' : 'div'}
  class="delegation"
  href={delegation.session && hrefOf('sessions', delegation.session)}
  style:--depth={depth}
>
  <StateIcon state={session ? stateOf(session) : delegation.status} />
  <span class="truncate">
    <strong>{delegation.to}</strong>
    <span class="muted">from {delegation.from}</span>
  </span>
  <Age since={delegation.createdAt} />
  <span class="prompt muted small truncate">{delegation.prompt}</span>
</svelte:element>

<style>
  .delegation {
    --indent: calc(var(--depth) * 22px);
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto;
    align-items: center;
    column-gap: 8px;
    padding: 5px var(--gutter) 5px calc(var(--gutter) + var(--indent));
    /* One guide line below each ancestor's icon. */
    background: repeating-linear-gradient(90deg, var(--line-strong) 0 1px, transparent 1px 22px)
      calc(var(--gutter) + 6px) 0 / var(--indent) 100% no-repeat;
  }
  a:hover {
    background-color: var(--wash);
  }
  .prompt {
    grid-column: 2 / -1;
  }
</style>
