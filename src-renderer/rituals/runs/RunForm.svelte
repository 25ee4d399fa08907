<script lang="ts">
  import type { DelegationRecord } from '../../../src-main/api/views.ts';
  import type { WiredWorkflow } from '../../../src-main/api/wiring.ts';
  import { api } from '../../data/api.ts';
  import Field from '../../ui/Field.svelte';
  import Form from '../../ui/Form.svelte';
  import Modal from '../../ui/Modal.svelte';

  interface Props {
    workflow: WiredWorkflow;
    onstarted: (work: DelegationRecord, paused: boolean) => void;
    onclose: () => void;
  }

  let { workflow, onstarted, onclose }: Props = $props();

  /** Only what was typed is sent, so the rest keeps its default. The fleet splits a list's lines. */
  const inputs: Record<string, string> = $state({});
  let paused = $state(false);

  async function submit(): Promise<void> {
    const work = await api.rituals.runWorkflow({
      name: workflow.name,
      inputs: $state.snapshot(inputs),
      paused,
    });
    onstarted(work, paused);
    onclose();
  }
</script>

<Modal title="Run {workflow.name}" {onclose}>
  <Form action="Run" {submit} oncancel={onclose}>
    {#if workflow.about}<p class="muted">{workflow.about}</p>{/if}
    {#each workflow.inputs as { name, description, default: preset, list } (name)}
      <Field
        label={name}
        hint={[description, list && 'One item a line.'].filter(Boolean).join(' ')}
      >
        {#snippet children(control)}
          <textarea
            {...control}
            class={{ list }}
            required={preset === undefined}
            bind:value={
              () => inputs[name] ?? [preset].flat().join('\n'), (text) => (inputs[name] = text)
            }></textarea>
        {/snippet}
      </Field>
    {/each}
    <label class="row">
      <input type="checkbox" bind:checked={paused} />
      Start paused, to go one step at a time
    </label>
  </Form>
</Modal>

<style>
  textarea.list {
    min-height: 68px;
  }
</style>
