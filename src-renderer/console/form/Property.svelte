<script lang="ts">
  import { untrack, type Snippet } from 'svelte';
  import Button from '../../ui/Button.svelte';
  import AddRow from './AddRow.svelte';
  import { formContext, type ValueProps } from './context.ts';
  import { focusFirstControl } from './rows.svelte.ts';
  import { controlFor, memberOf } from './schema.ts';
  import Value from './Value.svelte';

  let { required, children, ...field }: ValueProps & { required: boolean; children: Snippet } =
    $props();
  const { schema, path, label, value, onchange } = $derived(field);
  const id = $props.id();
  const form = formContext();

  const control = untrack(() => controlFor(schema, value));
  const isGroup = ['object', 'list', 'map'].includes(control);
  const isWide = $derived(control === 'list' && controlFor(memberOf(schema)) === 'object');
  const isOptionalPart = $derived(control === 'object' && !required && !schema.default);
  let added = $state(untrack(() => value !== undefined));

  const fault = $derived(form.fault?.field === path ? form.fault : undefined);
  const described = $derived(fault ? `${id}-fault ${id}-help` : `${id}-help`);

  function remove(): void {
    added = false;
    onchange(undefined);
  }

  function sentenceOf(cause: string): string {
    return /^(?:is|must|has|needs|holds) /.test(cause) ? `${label} ${cause}` : cause;
  }

  function reveal(property: HTMLElement): void {
    if (!fault) return;
    focusFirstControl(property);
    property.scrollIntoView({ block: 'center' });
  }
</script>

<div
  class={['property', { wide: isWide }]}
  role={isGroup ? 'group' : undefined}
  aria-label={isGroup ? label : undefined}
  aria-describedby={isGroup ? described : undefined}
  {@attach reveal}
>
  <div class="label">
    {#if isGroup}{label}{:else}<label for={id}>{label}</label>{/if}
    {#if required}<span class="need muted small">required</span>{/if}
  </div>
  <div class="control">
    {#if isOptionalPart && !added}
      <AddRow {label} onclick={() => (added = true)} />
    {:else if control === 'object'}
      <div class="part">
        <Value {...field} />
        {#if isOptionalPart}
          <Button variant="quiet" aria-label="Remove {label}" onclick={remove}>Remove</Button>
        {/if}
      </div>
    {:else}
      <Value
        {...field}
        attributes={{
          id,
          'aria-describedby': described,
          'aria-invalid': fault !== undefined,
          'aria-required': required,
        }}
      />
    {/if}
    {#if fault}<p id="{id}-fault" class="fault small" role="alert">
        {sentenceOf(fault.message)}
      </p>{/if}
    <p
      id="{id}-help"
      class={[
        'muted small',
        { lead: isWide || (control === 'object' && (added || !isOptionalPart)) },
      ]}
    >
      {schema.description}
    </p>
    {@render children()}
  </div>
</div>

<style>
  .property {
    display: grid;
    grid-template-columns: 132px minmax(0, 1fr);
    gap: 4px 12px;
  }
  .wide {
    grid-template-columns: minmax(0, 1fr);
    gap: 0;
  }
  /* Below something tall, its help would be read too late. */
  .lead {
    order: -1;
    padding-block: 6px 2px;
  }
  .wide > .control > .lead {
    padding-top: 0;
  }
  .label {
    padding-top: 5px;
    font-weight: 500;
  }
  .need {
    margin-left: 2px;
    font-weight: 400;
  }
  .control {
    display: flex;
    flex-direction: column;
    gap: 4px;
    overflow-wrap: anywhere;
  }
  .part {
    display: grid;
    gap: 4px;
    padding: 8px 12px 10px;
    border: 1px solid var(--line);
    border-radius: 8px;
  }
  .part > :global(button) {
    justify-self: end;
  }
  .fault {
    color: var(--bad);
    font-weight: 500;
  }
  .control :global([aria-invalid='true']) {
    border-color: var(--bad);
    outline-color: var(--bad);
  }
  @container (width < 480px) {
    .lead {
      padding-top: 0;
    }
    .property {
      grid-template-columns: minmax(0, 1fr);
    }
  }
</style>
