<script lang="ts">
  import { agents } from '../../data/fleet.ts';
  import Modal from '../../ui/Modal.svelte';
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
      {#if usable.length > 0}
        <StartForm agents={usable} {onclose} />
      {:else}
        <AddClaude {onclose} />
      {/if}
      {#each entries ?? [] as { file, error } (file)}
        <Problem error={error && `${file}\n${error}`} />
      {/each}
    </div>
  </Modal>
{/if}
