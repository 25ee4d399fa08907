<script lang="ts">
  import { api, type Secret } from '../data/api.ts';
  import { secrets } from '../data/fleet.ts';
  import Button from '../ui/Button.svelte';
  import Confirm from '../ui/Confirm.svelte';
  import { referenceTo } from './reference.ts';
  import SetSecret from './SetSecret.svelte';
  import Shelf from '../ui/Shelf.svelte';

  let setting = $state.raw<{ replacing?: string }>();
  let removing = $state<string>();
</script>

<Shelf
  title="Secrets"
  about="An agent's file says {referenceTo('NAME')} in place of the value."
  empty="No secrets are stored."
  add="New secret"
  onadd={() => (setting = {})}
  list={secrets}
  key={({ name }: Secret) => name}
>
  {#snippet children({ name }: Secret)}
    <strong class="truncate">{name}</strong>
    <code class="grow muted truncate">{referenceTo(name)}</code>
    <Button
      variant="quiet"
      aria-label="Replace {name}"
      onclick={() => (setting = { replacing: name })}
    >
      Replace
    </Button>
    <Button variant="quiet" aria-label="Remove {name}" onclick={() => (removing = name)}>
      Remove
    </Button>
  {/snippet}
</Shelf>

{#if setting}
  <SetSecret replacing={setting.replacing} onclose={() => (setting = undefined)} />
{:else if removing}
  {const name = $derived(removing)}
  <Confirm
    title="Remove the secret {name}?"
    consequence="An agent that uses it cannot start until you set it again."
    action="Remove"
    confirmed={() => api.secrets.remove({ name })}
    onclose={() => (removing = undefined)}
  />
{/if}
