<script lang="ts">
  import Button from '../ui/Button.svelte';
  import Modal from '../ui/Modal.svelte';
  import Notice from '../ui/Notice.svelte';
  import { counted } from '../ui/words.ts';

  /** However many there are, they take one line of the window. */
  let { warnings }: { warnings: readonly string[] } = $props();

  let listing = $state(false);
</script>

{#if warnings.length > 0}
  <Notice>
    {warnings[0]}
    {#snippet action()}
      {#if warnings.length > 1}
        <Button onclick={() => (listing = true)}>Show all {warnings.length}</Button>
      {/if}
    {/snippet}
  </Notice>
{/if}

{#if listing}
  <Modal title={counted(warnings.length, 'warning')} onclose={() => (listing = false)}>
    <div class="stack">
      <ul class="stack">
        {#each warnings as warning, index (index)}<li>{warning}</li>{/each}
      </ul>
      <Button onclick={() => (listing = false)}>Close</Button>
    </div>
  </Modal>
{/if}

<style>
  ul {
    gap: 6px;
    max-height: 56vh;
    padding-left: 18px;
    overflow: auto;
    overflow-wrap: anywhere;
  }
</style>
