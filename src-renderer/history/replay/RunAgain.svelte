<script lang="ts">
  import type { StoredDelegation } from '../../../src-main/api/views.ts';
  import { api } from '../../data/api.ts';
  import { lobby } from '../../data/fleet.ts';
  import { goTo } from '../../data/route.ts';
  import Field from '../../ui/Field.svelte';
  import Form from '../../ui/Form.svelte';
  import Modal from '../../ui/Modal.svelte';
  import { submitOnEnter } from '../../ui/submit-on-enter.ts';

  interface Props {
    work: StoredDelegation;
    folder?: string;
    onclose: () => void;
  }

  let { work, folder, onclose }: Props = $props();

  let agent = $derived(work.to);
  let prompt = $derived(work.prompt);
  let cwd = $state('');

  const workers = $derived(lobby.value?.roster.map(({ id }) => id) ?? []);

  async function submit(): Promise<void> {
    const { id } = await api.delegations.again({
      id: work.id,
      target: { name: agent },
      // Left as it was, the prompt comes whole from history.
      prompt: prompt === work.prompt ? undefined : prompt,
      cwd: cwd.trim() || undefined,
    });
    goTo('history', id);
  }
</script>

<Modal title="Run again from here" {onclose}>
  <Form action="Run" {submit} oncancel={onclose}>
    <p class="muted">This starts a new run, with a fresh context. Files stay as they are now.</p>
    <Field label="Agent">
      {#snippet children(control)}
        <select {...control} bind:value={agent}>
          {#each new Set([work.to, ...workers]) as id (id)}<option>{id}</option>{/each}
        </select>
      {/snippet}
    </Field>
    <Field label="Prompt">
      {#snippet children(control)}
        <!-- svelte-ignore a11y_autofocus (it is in a dialog) -->
        <textarea {...control} bind:value={prompt} required autofocus onkeydown={submitOnEnter}
        ></textarea>
      {/snippet}
    </Field>
    {#if folder}
      <Field label="Folder" hint="Leave it empty to work where the earlier run did.">
        {#snippet children(control)}
          <input {...control} bind:value={cwd} placeholder={folder} spellcheck="false" />
        {/snippet}
      </Field>
    {/if}
  </Form>
</Modal>

<style>
  textarea {
    min-height: 72px;
  }
</style>
