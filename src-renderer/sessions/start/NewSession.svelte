<script lang="ts">
  import BrokenFiles from '../../agents/BrokenFiles.svelte';
  import { agents, lobby } from '../../data/fleet.ts';
  import { goTo } from '../../data/route.ts';
  import Button from '../../ui/Button.svelte';
  import Modal from '../../ui/Modal.svelte';
  import StartForm from './StartForm.svelte';

  let { onclose }: { onclose: () => void } = $props();

  const entries = $derived(agents.value?.items);
  const usable = $derived(
    entries?.filter(({ error, enabled }) => !error && enabled !== false) ?? [],
  );

  /** Those that run elsewhere, and whose work is a session all the same. */
  const guests = $derived(
    lobby.value?.roster.filter(
      ({ kind, gate, capacity }) =>
        capacity > 0 && (kind === 'linked' || (kind === 'dial-in' && gate !== 'none')),
    ) ?? [],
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
      {#if usable.length + guests.length > 0}
        <StartForm agents={usable} {guests} {onclose} />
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
