<script lang="ts">
  import ArrowUp from '@lucide/svelte/icons/arrow-up';
  import X from '@lucide/svelte/icons/x';
  import { untrack } from 'svelte';
  import Button from '../../ui/Button.svelte';
  import AddRow from './AddRow.svelte';
  import type { ValueProps } from './context.ts';
  import { focusFirstControl, Rows } from './rows.svelte.ts';
  import { controlFor, memberOf } from './schema.ts';
  import Value from './Value.svelte';

  let { schema, path, label, value, onchange }: ValueProps<unknown[]> = $props();

  const member = $derived(memberOf(schema));
  /** A blank object keeps its place, so that the number in a refusal is that of its row. */
  const blank = $derived(controlFor(member) === 'object' ? {} : undefined);
  const rows = new Rows(
    untrack(() => value ?? []),
    (items) => {
      const filled = items.filter((item) => item !== undefined);
      onchange(filled.length > 0 ? filled : undefined);
    },
  );

  function addOnEnter(event: KeyboardEvent, index: number): void {
    if (event.key === 'Enter' && event.target instanceof HTMLInputElement && !event.isComposing)
      rows.add(blank, index + 1);
  }
</script>

{#each rows.all as row, index (row.id)}
  {const name = $derived(`${label} ${index + 1}`)}
  {const added = untrack(() => row.added)}
  <div
    class={['item', { card: blank }]}
    role={blank && 'group'}
    aria-label={blank && name}
    {@attach added && focusFirstControl}
  >
    {#if blank}<span class="muted small numeric">{index + 1} of {rows.all.length}</span>{/if}
    <div class="value">
      <Value
        schema={member}
        path="{path}.{index}"
        label={name}
        attributes={{
          'aria-label': name,
          onkeydown: (event: KeyboardEvent) => addOnEnter(event, index),
        }}
        value={row.content}
        onchange={(item) => rows.set(index, item ?? blank)}
      />
    </div>
    <Button
      variant="quiet"
      icon={ArrowUp}
      aria-label="Move {name} up"
      disabled={index === 0}
      onclick={() => rows.moveUp(index)}
    />
    <Button
      variant="quiet"
      icon={X}
      aria-label="Remove {name}"
      onclick={() => rows.remove(index)}
    />
  </div>
{/each}
<AddRow
  {label}
  otherwise={Array.isArray(schema.default) && !value ? schema.default.join(', ') : ''}
  onclick={() => rows.add(blank)}
/>

<style>
  .item {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto auto;
  }
  .value {
    display: grid;
    gap: 4px;
    margin-right: 4px;
  }
  .card {
    align-items: center;
    margin-bottom: 4px;
    padding: 4px 4px 10px 12px;
    border: 1px solid var(--line);
    border-radius: 8px;
  }
  .card > .value {
    grid-area: 2 / 1 / auto / -1;
    margin-right: 8px;
  }
</style>
