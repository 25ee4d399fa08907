<script lang="ts">
  import Pencil from '@lucide/svelte/icons/pencil';
  import { strongest, type Flow } from './flow.ts';

  interface Props {
    /** Of this row's branch and then those below it, which all meet in a circuit's first row. */
    flows: readonly Flow[];
    first: boolean;
    /** The branches spread out, rather than gather. */
    spreads?: boolean;
    broken?: boolean;
    edit?: { href: string; label: string };
  }

  let { flows, first, spreads = false, broken = false, edit }: Props = $props();

  const WORDS = { idle: '', held: ', work waiting', moving: ', work in flight' };
  const [own = 'idle', ...below] = $derived(flows);
  const segments = $derived(
    [
      { d: first ? 'M0 28H44' : 'M0 28H36Q44 28 44 20', flow: own, broken },
      ...(below.length > 0
        ? [{ d: first ? 'M44 56V36Q44 28 52 28' : 'M44 56V20', flow: strongest(below) }]
        : []),
      { d: first ? 'M44 28H64' : 'M44 20V0', flow: strongest(flows), broken: broken && !below[0] },
    ].sort((a, b) => Number(a.flow !== 'idle') - Number(b.flow !== 'idle')),
  );
</script>

<svelte:element
  this={edit ? 'a' : 'span'}
  class={['wire', { spreads }]}
  href={edit?.href}
  title={edit?.label}
  aria-label={edit && edit.label + WORDS[own]}
>
  <svg class="wires" width="64" height="56" aria-hidden="true">
    {#each segments as { d, flow, broken: cut } (d)}<path {d} class={[flow, { cut }]} />{/each}
  </svg>
  {#if edit}<span class="pencil"><Pencil /></span>{/if}
</svelte:element>

<style>
  .wire {
    position: relative;
    display: flex;
    outline: none;
  }
  .spreads .wires {
    --direction: reverse;
    scale: -1 1;
  }
  .pencil {
    position: absolute;
    top: 17px;
    left: 9px;
    display: grid;
    place-items: center;
    width: 22px;
    height: 22px;
    border: 1px solid var(--accent);
    border-radius: 50%;
    background: var(--raised);
    color: var(--accent);
    opacity: 0;
  }
  .spreads .pencil {
    left: 33px;
  }
  .pencil :global(svg) {
    scale: 0.8;
  }
  a:is(:hover, :focus-visible) .pencil {
    opacity: 1;
  }
  a:focus-visible .pencil {
    outline: 2px solid var(--accent);
  }
</style>
