<script lang="ts">
  import { untrack } from 'svelte';
  import type { HTMLAttributes } from 'svelte/elements';
  import { spelled, type Fields } from '../values.ts';
  import { fixedChoices, type ValueProps } from './context.ts';
  import ListValue from './ListValue.svelte';
  import MapValue from './MapValue.svelte';
  import Properties from './Properties.svelte';
  import { controlFor } from './schema.ts';
  import SecretPicker from './SecretPicker.svelte';
  import Select from './Select.svelte';
  import TextValue from './TextValue.svelte';
  import YamlValue from './YamlValue.svelte';

  interface Props extends ValueProps {
    /** For the control, if it is a single one. By default it is named by `label`. */
    attributes?: HTMLAttributes<HTMLElement>;
    offerSecrets?: boolean;
  }

  let { attributes: given, offerSecrets = false, ...field }: Props = $props();
  const { schema, value, onchange } = $derived(field);
  const attributes = $derived(given ?? { 'aria-label': field.label });
  const choices = $derived(fixedChoices(schema)?.map(({ id }) => id));
  // Chosen once, or the control could change under the cursor.
  const control = untrack(() => controlFor(schema, value));
</script>

{#if control === 'object'}
  <Properties {...field} value={value as Fields | undefined} />
{:else if control === 'list'}
  <ListValue {...field} value={value as unknown[] | undefined} />
{:else if control === 'map'}
  <MapValue {...field} value={value as Fields | undefined} />
{:else if control === 'yaml'}
  <YamlValue {attributes} {value} {onchange} />
{:else if control === 'boolean'}
  <input
    {...attributes}
    type="checkbox"
    bind:checked={
      () => (value ?? schema.default) === true,
      (checked) => onchange(checked === schema.default ? undefined : checked)
    }
  />
{:else if control === 'number'}
  <input
    {...attributes}
    type="number"
    step="any"
    placeholder={spelled(schema.default)}
    bind:value={() => value, (number) => onchange(number ?? undefined)}
  />
{:else if schema.secret}
  <SecretPicker {attributes} value={spelled(value)} {onchange} />
{:else if choices}
  <Select
    {attributes}
    value={spelled(value)}
    blank={schema.default === undefined ? 'None' : `${spelled(schema.default)} (default)`}
    options={choices.map((id) => [id, id])}
    {onchange}
  />
{:else}
  <TextValue {...field} {attributes} {offerSecrets} />
{/if}

<style>
  [type='number'] {
    max-width: 160px;
  }
  [type='checkbox'] {
    align-self: start;
    margin-block: 8px 4px;
  }
</style>
