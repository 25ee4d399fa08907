<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import { untrack } from 'svelte';
  import SchedulePreview from '../../rituals/SchedulePreview.svelte';
  import Button from '../../ui/Button.svelte';
  import Notice from '../../ui/Notice.svelte';
  import { spelled, withField, type Fields } from '../values.ts';
  import { formContext, type ValueProps } from './context.ts';
  import Property from './Property.svelte';
  import { foldableIn, isRelevant, labelOf, type Schema } from './schema.ts';

  interface Props extends Omit<ValueProps<Fields>, 'label'> {
    omit?: readonly string[];
  }

  let { schema, path, value = {}, onchange, omit = [] }: Props = $props();
  const form = formContext();

  const known = $derived(schema.properties ?? {});
  const fields = $derived(Object.entries(known).filter(([key]) => !omit.includes(key)));
  const strays = $derived(Object.keys(value).filter((key) => !Object.hasOwn(known, key)));
  /** What the file sets is in view from the start, and no field moves as it is filled in. */
  const folded = untrack(() => {
    const foldable = foldableIn(schema, path);
    return fields.filter(([key]) => foldable.includes(key) && !(key in value));
  });
  let unfolded = $state(false);

  $effect(() => {
    const faulty = `${form.fault?.field ?? ''}.`;
    if (folded.some(([key]) => faulty.startsWith(`${pathTo(key)}.`))) unfolded = true;
  });

  function pathTo(key: string): string {
    return path ? `${path}.${key}` : key;
  }

  function set(key: string, changed: unknown): void {
    const next = withField(value, key, changed);
    onchange(Object.keys(next).length > 0 ? next : undefined);
  }
</script>

{#snippet property([key, field]: [string, Schema])}
  {#if isRelevant([key, field], value)}
    <Property
      schema={field}
      path={pathTo(key)}
      label={labelOf(key, field)}
      required={schema.required?.includes(key) ?? false}
      value={value[key]}
      onchange={(changed) => set(key, changed)}
    >
      {#if field.rule && value[key]}
        <SchedulePreview schedule={spelled(value[key])} timezone={spelled(value.timezone)} />
      {/if}
    </Property>
  {/if}
{/snippet}

<div class="properties stack" style:gap={path ? '8px' : '16px'}>
  {#each strays as key (key)}
    <Notice bad>
      <code>{key}</code> is not a known field. Correct it in the YAML, or remove it.
      {#snippet action()}
        <Button aria-label="Remove {key}" onclick={() => set(key, undefined)}>Remove</Button>
      {/snippet}
    </Notice>
  {/each}
  {#each fields.filter(([key]) => !folded.some(([other]) => other === key)) as field (field[0])}
    {@render property(field)}
  {/each}
  {#if folded.length > 0}
    <div class="fold row">
      <Button
        variant="quiet"
        icon={unfolded ? ChevronDown : ChevronRight}
        aria-expanded={unfolded}
        onclick={() => (unfolded = !unfolded)}
      >
        More settings
      </Button>
      {#if !unfolded}
        <span class="muted small truncate">
          {folded.map(([key, field]) => labelOf(key, field)).join(', ')}
        </span>
      {/if}
    </div>
    {#each unfolded ? folded : [] as field (field[0])}{@render property(field)}{/each}
  {/if}
</div>

<style>
  .properties {
    container-type: inline-size;
  }
  .fold {
    padding-top: 10px;
    border-top: 1px solid var(--line);
  }
  .fold :global(button) {
    margin-left: -8px;
  }
</style>
