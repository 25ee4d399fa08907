<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { untrack } from 'svelte';
  import Button from '../../ui/Button.svelte';
  import type { Fields } from '../values.ts';
  import AddRow from './AddRow.svelte';
  import { formContext, foundKeys, type ValueProps } from './context.ts';
  import { focusFirstControl, Rows } from './rows.svelte.ts';
  import { memberOf, takesSecrets } from './schema.ts';
  import Value from './Value.svelte';

  let { schema, path, label, value, onchange }: ValueProps<Fields> = $props();
  const form = formContext();

  const rows = new Rows(
    untrack(() => Object.entries(value ?? {})),
    (pairs) => {
      const filled = pairs.filter(([key, item]) => key || item !== undefined);
      const map = Object.fromEntries(filled.map(([key, item]) => [key, item ?? '']));
      onchange(filled.length > 0 ? map : undefined);
    },
  );
  const keys = $derived(rows.all.map(({ content: [key] }) => key));
  const offered = $derived(foundKeys(form, { schema, path }).filter((key) => !keys.includes(key)));
</script>

{#each rows.all as row, index (row.id)}
  {const [key, item] = $derived(row.content)}
  {const name = $derived(`${label} ${index + 1}`)}
  {const added = untrack(() => row.added)}
  <div class="pair" {@attach added && focusFirstControl}>
    <input
      aria-label="{name} name"
      placeholder="Name"
      spellcheck="false"
      bind:value={() => key, (typed) => rows.set(index, [typed, item])}
    />
    <div class="value">
      <Value
        schema={memberOf(schema)}
        path="{path}.{key}"
        label="{name} value"
        offerSecrets={takesSecrets(schema)}
        value={item}
        onchange={(typed) => rows.set(index, [key, typed])}
      />
    </div>
    <Button
      variant="quiet"
      icon={X}
      aria-label="Remove {name}"
      onclick={() => rows.remove(index)}
    />
  </div>
  {#if key && keys.lastIndexOf(key) > index}
    <p class="twice small" role="alert">{key} is given twice, and only the last would be saved.</p>
  {/if}
{/each}
<div class="adders row">
  <AddRow {label} onclick={() => rows.add(['', undefined])} />
  {#each offered as key (key)}
    <Button onclick={() => rows.add([key, undefined])}>Set {key}</Button>
  {/each}
</div>

<style>
  .pair {
    display: grid;
    grid-template-columns: minmax(0, 2fr) minmax(0, 3fr) auto;
    align-items: start;
    gap: 4px;
  }
  .value {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 4px;
  }
  .adders {
    flex-wrap: wrap;
  }
  .twice {
    color: var(--bad);
  }
</style>
