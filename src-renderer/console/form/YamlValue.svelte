<script lang="ts">
  import { untrack } from 'svelte';
  import type { HTMLAttributes } from 'svelte/elements';
  import { parseDocument, stringify } from 'yaml';

  interface Props {
    attributes: HTMLAttributes<HTMLElement>;
    value: unknown;
    onchange: (value: unknown) => void;
  }

  let { attributes, value, onchange }: Props = $props();
  let text = $state(untrack(() => (value === undefined ? '' : stringify(value).trimEnd())));
  const document = $derived(parseDocument(text));

  /** What is not YAML yet is kept as text, for the registry to refuse. */
  function type(typed: string): void {
    text = typed;
    onchange(document.errors.length > 0 ? typed : (document.toJS() ?? undefined));
  }
</script>

<textarea {...attributes} placeholder="YAML" spellcheck="false" bind:value={() => text, type}
></textarea>
{#if document.errors.length > 0}<p class="muted small">This is not valid YAML yet.</p>{/if}

<style>
  textarea {
    font: 12px/20px var(--mono);
  }
</style>
