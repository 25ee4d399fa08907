<script lang="ts">
  import Button from '../../ui/Button.svelte';
  import { same, spelled } from '../values.ts';
  import Checklist from './Checklist.svelte';
  import { fixedChoices, formContext, foundChoices, type ValueProps } from './context.ts';
  import ListRows from './ListRows.svelte';
  import { controlFor, memberOf } from './schema.ts';

  let field: ValueProps<unknown[]> = $props();
  const { schema, path, value, onchange } = $derived(field);
  const form = formContext();
  let typing = $state(false);

  const fixed = $derived(fixedChoices(memberOf(schema)));
  const found = $derived(
    controlFor(memberOf(schema)) === 'text' ? foundChoices(form, { schema, path }) : [],
  );
  const chosen = $derived(((value ?? schema.default ?? []) as unknown[]).map(spelled));
</script>

{#if fixed ?? (found.length > 0 && !typing)}
  <!-- An empty list is written unless it is the default: "none of them" may differ from "not set". -->
  <Checklist
    choices={fixed ?? found}
    {chosen}
    onchange={(ids) => onchange(same(ids, schema.default) ? undefined : ids)}
  />
  {#if !fixed || (value && !schema.default)}
    <div class="actions row">
      {#if !fixed}<Button variant="quiet" onclick={() => (typing = true)}>Type names</Button>{/if}
      {#if value}<Button variant="quiet" onclick={() => onchange(undefined)}>Unset</Button>{/if}
    </div>
  {/if}
{:else}
  <ListRows {...field} />
{/if}

<style>
  .actions {
    margin-left: -8px;
  }
</style>
