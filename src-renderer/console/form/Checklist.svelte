<script lang="ts">
  import type { Choice } from './context.ts';

  interface Props {
    choices: readonly Choice[];
    chosen: readonly string[];
    onchange: (chosen: string[]) => void;
  }

  const MOST_ON_A_LINE = 4;

  let { choices, chosen, onchange }: Props = $props();
  const strangers = $derived(new Set(chosen).difference(new Set(choices.map(({ id }) => id))));
  const all: Choice[] = $derived([...strangers.values().map((id) => ({ id })), ...choices]);
</script>

<div class={all.length > MOST_ON_A_LINE ? 'many' : 'few'}>
  {#each all as { id, description } (id)}
    <label class="row" title={description}>
      <input
        type="checkbox"
        bind:checked={
          () => chosen.includes(id),
          (checked) => onchange(checked ? [...chosen, id] : chosen.filter((other) => other !== id))
        }
      />
      <span class="truncate">{id}</span>
    </label>
  {:else}
    <span class="muted">There are none yet.</span>
  {/each}
</div>

<style>
  .few {
    display: flex;
    flex-wrap: wrap;
    gap: 4px 18px;
    padding-block: 5px;
  }
  .many {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(170px, 1fr));
    gap: 4px 12px;
    max-height: 190px;
    padding: 8px 10px;
    overflow-y: auto;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius);
  }
  label {
    gap: 6px;
  }
  input {
    flex: none;
  }
</style>
