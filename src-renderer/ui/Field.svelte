<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    label: string;
    hint?: string;
    /** Spread the argument on the control. */
    children: Snippet<[{ id: string; 'aria-describedby'?: string }]>;
  }

  let { label, hint, children }: Props = $props();
  const id = $props.id();
</script>

<div class="field">
  <label for={id}>{label}</label>
  {@render children({ id, 'aria-describedby': hint && `${id}-hint` })}
  {#if hint}<p id="{id}-hint" class="muted small">{hint}</p>{/if}
</div>

<style>
  .field {
    display: grid;
    align-content: start;
    gap: 4px;
    overflow-wrap: anywhere;
  }
  label {
    font-weight: 500;
  }
</style>
