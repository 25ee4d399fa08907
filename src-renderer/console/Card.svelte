<script lang="ts">
  import type { Snippet } from 'svelte';
  import Glyph from '../ui/Glyph.svelte';
  import type { Shape } from '../ui/states.ts';

  interface Props {
    label: string;
    heading?: string;
    shape?: Shape;
    note?: string;
    children?: Snippet;
  }

  let { label, heading = label, shape, note, children }: Props = $props();
</script>

<section class={['stack', { urgent: shape === 'alert' }]} aria-label={label}>
  <div class="row" aria-live="polite">
    {#if shape}<Glyph {shape} />{/if}
    <h2 class="grow">{heading}</h2>
    {#if note}<span class="muted small numeric">{note}</span>{/if}
  </div>
  {@render children?.()}
</section>

<style>
  section {
    flex: none;
    gap: 8px;
    padding: 10px 12px;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--canvas);
    overflow-wrap: anywhere;
  }
  .urgent {
    border-color: var(--accent);
    background: var(--accent-wash);
  }
</style>
