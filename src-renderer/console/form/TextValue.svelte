<script lang="ts">
  import KeyRound from '@lucide/svelte/icons/key-round';
  import { untrack } from 'svelte';
  import type { HTMLAttributes } from 'svelte/elements';
  import Button from '../../ui/Button.svelte';
  import { spelled } from '../values.ts';
  import { formContext, foundChoices, type ValueProps } from './context.ts';
  import SecretPicker from './SecretPicker.svelte';

  interface Props extends ValueProps {
    attributes: HTMLAttributes<HTMLElement>;
    offerSecrets: boolean;
  }

  const CREDENTIAL = /(?:key|token|secret|password|authorization)$/i;
  /** What comes before a secret in a header. Anything else that was typed gives way to it. */
  const SCHEME = /^(?:Bearer|Basic|Token) /i;

  let { schema, path, label, value, onchange, attributes, offerSecrets }: Props = $props();
  const id = $props.id();
  const form = formContext();
  let picking = $state(false);

  const text = $derived(spelled(value));
  const found = $derived(foundChoices(form, { schema, path }));
  const exposed = $derived(offerSecrets && CREDENTIAL.test(path) && text && !text.includes('${'));
  // An input would drop the line breaks.
  const multiline = untrack(() => schema.prose ?? text.includes('\n'));

  function type(typed: string): void {
    onchange(typed || undefined);
  }

  function insert(reference = ''): void {
    type((SCHEME.exec(text)?.[0] ?? '') + reference);
    picking = false;
  }
</script>

<div class="row">
  {#if multiline}
    <textarea {...attributes} bind:value={() => text, type}></textarea>
  {:else}
    <input
      {...attributes}
      spellcheck="false"
      list={found.length > 0 ? id : undefined}
      placeholder={found.length > 0 ? 'Choose or type' : spelled(schema.default)}
      bind:value={() => text, type}
    />
  {/if}
  {#if offerSecrets}
    <Button
      variant="quiet"
      icon={KeyRound}
      title="Use a secret"
      aria-label="Use a secret for {label}"
      aria-pressed={picking}
      onclick={() => (picking = !picking)}
    />
  {/if}
</div>
{#if found.length > 0}
  <datalist {id}>
    {#each found as choice (choice.id)}<option value={choice.id}>{choice.title}</option>{/each}
  </datalist>
{/if}
{#if exposed}
  <p class="warning small">Keep credentials out of the file:</p>
{/if}
{#if picking || exposed}
  <SecretPicker attributes={{ 'aria-label': `Secret for ${label}` }} value="" onchange={insert} />
{/if}

<style>
  .warning {
    color: var(--bad);
  }
</style>
