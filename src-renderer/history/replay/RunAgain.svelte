<script lang="ts">
  import type { StoredDelegation } from '../../../src-main/api/views.ts';
  import { api } from '../../data/api.ts';
  import { lobby } from '../../data/fleet.ts';
  import { goTo } from '../../data/route.ts';
  import WorkFields from '../../sessions/start/WorkFields.svelte';
  import Field from '../../ui/Field.svelte';
  import Form from '../../ui/Form.svelte';
  import Modal from '../../ui/Modal.svelte';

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
    <WorkFields agents={new Set([work.to, ...workers])} bind:agent bind:prompt />
    {#if folder}
      <Field label="Folder" hint="Leave it empty to work where the earlier run did.">
        {#snippet children(control)}
          <input {...control} bind:value={cwd} placeholder={folder} spellcheck="false" />
        {/snippet}
      </Field>
    {/if}
  </Form>
</Modal>
