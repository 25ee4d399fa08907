<script lang="ts">
  import type { PresetItem } from '../data/api.ts';

  let { preset }: { preset: PresetItem | undefined } = $props();
</script>

{#if preset?.installing}
  {const { done, total } = $derived(preset.installing)}
  <label class="row muted small">
    Installing {preset.title}
    <progress class="grow" value={done} max={total || 1}></progress>
    <span class="numeric">{done} of {total}</span>
  </label>
{/if}
