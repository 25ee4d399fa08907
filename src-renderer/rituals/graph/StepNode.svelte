<script lang="ts">
  import { hrefOf } from '../../data/route.ts';
  import Glyph from '../../ui/Glyph.svelte';
  import { STATES } from '../../ui/states.ts';
  import type { StepView } from './steps.ts';

  let { step }: { step: StepView } = $props();

  const { id, target, needs, items } = $derived(step);
  const { label, shape } = $derived(STATES[step.state]);
  const only = $derived(items.length === 1 ? items[0] : undefined);
  const done = $derived(items.filter(({ state }) => state === 'completed').length);
</script>

<div class={['node', shape]}>
  <svelte:element
    this={only?.session ? 'a' : 'div'}
    class="head"
    href={only?.session && hrefOf('sessions', only.session)}
    title={only?.note ?? `${id} → ${target}: ${label}`}
  >
    <Glyph {shape} />
    <span class="row">
      <strong class="grow truncate">{id}</strong>
      {#if !only}<span class="muted small numeric">{done} of {items.length}</span>{/if}
    </span>
    <span class="about muted small truncate">{label} · {target}</span>
    {#if needs.length > 0}<span class="visually-hidden">, after {needs.join(' and ')}</span>{/if}
  </svelte:element>
  {#if items.length > 1}
    <div class="items">
      {#each items as { state, session, note }, index (index)}
        {const words = $derived(`Item ${index + 1}: ${STATES[state].label}`)}
        <svelte:element
          this={session ? 'a' : 'span'}
          href={session && hrefOf('sessions', session)}
          title={note ? `${words}. ${note}` : words}
        >
          <Glyph shape={STATES[state].shape} label={words} />
        </svelte:element>
      {/each}
    </div>
  {/if}
</div>

<style>
  .node {
    display: flex;
    flex-direction: column;
    height: 100%;
    overflow: hidden;
    border: 1px solid var(--line-strong);
    border-radius: 8px;
    background: var(--raised);
  }
  .dashed,
  .slash {
    border-style: dashed;
    background: var(--canvas);
  }
  .half,
  .bars,
  .alert {
    border-color: var(--accent);
    background: var(--accent-wash);
  }
  .cross {
    border-color: var(--bad);
    background: var(--bad-wash);
  }
  .head {
    display: grid;
    flex: none;
    grid-template-columns: auto minmax(0, 1fr);
    place-content: center;
    align-items: center;
    column-gap: 7px;
    height: 48px;
    padding: 0 9px;
    border-radius: 7px;
  }
  .about {
    grid-column: 1 / -1;
  }
  .items {
    display: grid;
    grid-template-columns: repeat(5, 1fr);
    grid-auto-rows: 26px;
    margin: -3px 4px 3px;
    overflow-y: auto;
  }
  .items > * {
    display: grid;
    place-items: center;
    border-radius: 4px;
  }
  a:hover {
    background: var(--selected);
  }
</style>
