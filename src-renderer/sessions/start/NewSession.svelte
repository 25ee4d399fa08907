<script lang="ts">
  import { agents } from '../../data/fleet.ts';
  import Modal from '../../ui/Modal.svelte';
  import Notice from '../../ui/Notice.svelte';
  import Problem from '../../ui/Problem.svelte';
  import AddClaude from './AddClaude.svelte';
  import StartForm from './StartForm.svelte';

  let { onclose }: { onclose: () => void } = $props();

  const entries = $derived(agents.value?.items);
  const usable = $derived(
    entries?.filter(({ error, enabled }) => !error && enabled !== false) ?? [],
  );
</script>

{#if entries ?? agents.error}
  <Modal title="New session" {onclose}>
    <div class="stack">
      <Problem error={agents.error} />
      {#each entries ?? [] as { file, error } (file)}
        {#if error}
          <Notice bad>
            {error}
            <p class="muted small">{file}</p>
          </Notice>
        {/if}
      {/each}
      {#if usable.length > 0}
        <StartForm agents={usable} {onclose} />
      {:else}
        <AddClaude {onclose} />
      {/if}
    </div>
  </Modal>
{/if}
