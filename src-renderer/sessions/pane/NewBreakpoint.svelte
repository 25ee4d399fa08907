<script lang="ts">
  import type { CallKind, SessionView } from '../../../src-main/api/views.ts';
  import { api } from '../../data/api.ts';
  import { agents } from '../../data/fleet.ts';
  import Field from '../../ui/Field.svelte';
  import Form from '../../ui/Form.svelte';
  import Modal from '../../ui/Modal.svelte';
  import { KIND_WORDS } from './breakpoint.ts';

  let { session, onclose }: { session?: SessionView; onclose: () => void } = $props();

  let lasting = $state(false);
  let agent = $state<string>();
  let kind = $state<CallKind>();
  let path = $state('');
  let command = $state('');

  const only = $derived(lasting ? undefined : session?.id);
  const names = $derived(new Set(agents.value?.items.map(({ name }) => name)));

  async function submit(): Promise<void> {
    await api.breakpoints.create({
      session: only,
      agent: only ? undefined : agent,
      kind,
      path: path.trim() || undefined,
      command: command.trim() || undefined,
    });
    onclose();
  }
</script>

<Modal title="New breakpoint" {onclose}>
  <Form action="Add breakpoint" {submit} oncancel={onclose}>
    <p class="muted">A session pauses before each call that matches all that you fill in.</p>
    <div class="fields">
      <Field label="Kind of call">
        {#snippet children(control)}
          <select {...control} bind:value={kind}>
            <option value={undefined}>Any</option>
            {#each Object.entries(KIND_WORDS) as [value, words] (value)}
              <option {value}>{words}</option>
            {/each}
          </select>
        {/snippet}
      </Field>
      {#if session}
        <Field label="Applies">
          {#snippet children(control)}
            <select {...control} bind:value={lasting}>
              <option value={false}>This session</option>
              <option value={true}>Always</option>
            </select>
          {/snippet}
        </Field>
      {/if}
      {#if !only}
        <Field label="Agent">
          {#snippet children(control)}
            <select {...control} bind:value={agent}>
              <option value={undefined}>Any</option>
              {#each names as name (name)}<option>{name}</option>{/each}
            </select>
          {/snippet}
        </Field>
      {/if}
    </div>
    <Field label="Path" hint="A glob, such as src/** or *.sql.">
      {#snippet children(control)}<input {...control} bind:value={path} />{/snippet}
    </Field>
    <Field label="Command" hint="Text to find in it, such as git push. A * stands for anything.">
      {#snippet children(control)}<input {...control} bind:value={command} />{/snippet}
    </Field>
  </Form>
</Modal>

<style>
  .fields {
    display: grid;
    grid-auto-columns: minmax(0, 1fr);
    grid-auto-flow: column;
    gap: 12px;
  }
</style>
