<script lang="ts">
  import BrokenFiles from '../../agents/BrokenFiles.svelte';
  import { agents } from '../../data/fleet.ts';
  import { goTo } from '../../data/route.ts';
  import Button from '../../ui/Button.svelte';
  import Modal from '../../ui/Modal.svelte';
  import StartForm from './StartForm.svelte';

  let { onclose }: { onclose: () => void } = $props();

  const entries = $derived(agents.value?.items);
  const usable = $derived(
    entries?.filter(({ error, enabled }) => !error && enabled !== false) ?? [],
  );

  function findAgents(): void {
    onclose();
    goTo('agents');
  }
</script>

{#if entries ?? agents.error}
  <Modal title="New session" {onclose}>
    <div class="stack">
      <BrokenFiles />
      {#if usable.length > 0}
        <StartForm agents={usable} {onclose} />
      {:else}
        <p>A session needs an agent. Flotilla can find the ones on this machine, or use a model.</p>
        <div class="buttons row">
          <Button onclick={onclose}>Cancel</Button>
          <Button variant="primary" onclick={findAgents}>Find my agents</Button>
        </div>
      {/if}
    </div>
  </Modal>
{/if}

<style>
  .buttons {
    justify-content: end;
  }
</style>
