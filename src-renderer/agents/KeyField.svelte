<script lang="ts">
  import { status } from '../data/fleet.ts';
  import Field from '../ui/Field.svelte';

  let {
    label,
    value = $bindable(),
    required,
  }: { label: string; value: string; required: boolean } = $props();

  const hint = $derived(
    status.value?.keychain.available === false
      ? 'There is no keychain, so the key is lost when Flotilla quits.'
      : "It goes into your keychain. The agent's file only refers to it.",
  );
</script>

<Field {label} {hint}>
  {#snippet children(control)}
    <input {...control} type="password" bind:value {required} autocomplete="off" />
  {/snippet}
</Field>
