<script lang="ts">
  import type { HTMLAttributes } from 'svelte/elements';

  interface Props {
    attributes: HTMLAttributes<HTMLElement>;
    value: string;
    /** The words for no choice. */
    blank: string;
    options: readonly (readonly [value: string, words: string])[];
    onchange: (value: string | undefined) => void;
  }

  let { attributes, value, blank, options, onchange }: Props = $props();
</script>

<select
  {...attributes}
  class={{ muted: !value }}
  bind:value={() => value, (chosen) => onchange(chosen || undefined)}
>
  <option value="">{blank}</option>
  {#if value && !options.some(([known]) => known === value)}<option>{value}</option>{/if}
  {#each options as [option, words] (option)}<option value={option}>{words}</option>{/each}
</select>

<style>
  select {
    max-width: 280px;
  }
  .muted {
    color: var(--muted);
  }
  option {
    color: var(--text);
  }
</style>
