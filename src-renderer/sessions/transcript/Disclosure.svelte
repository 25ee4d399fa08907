<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import type { Component, Snippet } from 'svelte';
  import Glyph from '../../ui/Glyph.svelte';
  import { STATES, type State } from '../../ui/states.ts';

  interface Props {
    icon: Component;
    title: string;
    state?: State;
    expanded: boolean;
    ontoggle: () => void;
    children: Snippet;
  }

  let { icon: Icon, title, state, expanded, ontoggle, children }: Props = $props();
</script>

<button type="button" class="row muted" aria-expanded={expanded} onclick={ontoggle}>
  <Icon />
  <span class="truncate">{title}</span>
  <span class="chevron row"><ChevronRight /></span>
  {#if state}
    <span class={['small numeric', { 'visually-hidden': state === 'completed' }]}>
      {STATES[state].label}
    </span>
    <Glyph shape={STATES[state].shape} />
  {/if}
</button>
{#if expanded}<div class="content">{@render children()}</div>{/if}

<style>
  button {
    width: calc(100% + 12px);
    height: 26px;
    margin-inline: -6px;
    padding: 0 6px;
    border: 0;
    border-radius: var(--radius);
    background: none;
  }
  button:hover {
    background: var(--wash);
  }
  .chevron {
    flex: none;
    margin-inline: -4px auto;
    opacity: 0.6;
  }
  [aria-expanded='true'] .chevron {
    rotate: 90deg;
  }
  .content {
    padding: 2px 0 8px 22px;
  }
</style>
