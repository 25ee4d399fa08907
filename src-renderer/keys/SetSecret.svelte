<script lang="ts">
  import { api } from '../data/api.ts';
  import { secrets } from '../data/fleet.ts';
  import Field from '../ui/Field.svelte';
  import Form from '../ui/Form.svelte';
  import Modal from '../ui/Modal.svelte';

  interface Props {
    replacing?: string;
    onsaved?: (name: string) => void;
    onclose: () => void;
  }

  let { replacing, onsaved, onclose }: Props = $props();

  let typedName = $state('');
  let value = $state('');

  const name = $derived(replacing ?? typedName.trim());
  const exists = $derived(secrets.value?.items.some((secret) => secret.name === name));

  async function save(): Promise<void> {
    await api.secrets.set({ name, value });
    onsaved?.(name);
    onclose();
  }
</script>

<Modal title={replacing ? `Replace the secret ${replacing}` : 'New secret'} {onclose}>
  <Form action={exists ? 'Replace secret' : 'Save secret'} submit={save} oncancel={onclose}>
    {#if !replacing}
      <Field label="Name" hint={exists ? 'A secret of this name exists.' : undefined}>
        {#snippet children(control)}
          <input {...control} bind:value={typedName} required spellcheck="false" />
        {/snippet}
      </Field>
    {/if}
    <Field label="Value" hint="It is never shown again.">
      {#snippet children(control)}
        <input {...control} type="password" bind:value required autocomplete="off" />
      {/snippet}
    </Field>
  </Form>
</Modal>
