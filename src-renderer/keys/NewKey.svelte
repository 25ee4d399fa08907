<script lang="ts">
  import type { Role } from '../../src-main/api/views.ts';
  import { api, type IssuedKey } from '../data/api.ts';
  import Field from '../ui/Field.svelte';
  import Form from '../ui/Form.svelte';
  import Modal from '../ui/Modal.svelte';

  let { onissued, onclose }: { onissued: (key: IssuedKey) => void; onclose: () => void } = $props();

  const ROLES: Record<Role, string> = {
    primary: 'A primary hands work to other agents.',
    worker: 'A worker takes work from other agents.',
    observer: 'An observer only watches its namespace.',
  };

  let name = $state('');
  let type = $state<Role>('primary');
  let namespace = $state('local');

  async function submit(): Promise<void> {
    onissued(await api.keys.create({ namespace: namespace.trim(), name: name.trim(), type }));
    onclose();
  }
</script>

<Modal title="New key" {onclose}>
  <Form action="Create key" {submit} oncancel={onclose}>
    <Field label="Name">
      {#snippet children(control)}
        <input {...control} bind:value={name} required spellcheck="false" />
      {/snippet}
    </Field>
    <Field label="Type" hint={ROLES[type]}>
      {#snippet children(control)}
        <select {...control} bind:value={type}>
          {#each Object.keys(ROLES) as role (role)}<option>{role}</option>{/each}
        </select>
      {/snippet}
    </Field>
    <Field label="Namespace" hint="Agents see only those in the same namespace.">
      {#snippet children(control)}
        <input {...control} bind:value={namespace} required spellcheck="false" />
      {/snippet}
    </Field>
  </Form>
</Modal>
