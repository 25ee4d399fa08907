<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import type { HTMLAttributes } from 'svelte/elements';
  import { secrets } from '../../data/fleet.ts';
  import { referenceTo } from '../../keys/reference.ts';
  import SetSecret from '../../keys/SetSecret.svelte';
  import Button from '../../ui/Button.svelte';
  import Select from './Select.svelte';

  interface Props {
    attributes: HTMLAttributes<HTMLElement>;
    value: string;
    onchange: (reference: string | undefined) => void;
  }

  let { attributes, value, onchange }: Props = $props();
  let storing = $state(false);
</script>

<div class="row">
  <Select
    {attributes}
    {value}
    blank="No secret"
    options={secrets.value?.items.map(({ name }) => [referenceTo(name), name]) ?? []}
    {onchange}
  />
  <Button variant="quiet" icon={Plus} onclick={() => (storing = true)}>New secret</Button>
</div>

{#if storing}
  <SetSecret
    onsaved={(name: string) => onchange(referenceTo(name))}
    onclose={() => (storing = false)}
  />
{/if}

<style>
  div {
    flex-wrap: wrap;
    row-gap: 2px;
  }
  div > :global(select) {
    flex: 1 1 120px;
  }
</style>
