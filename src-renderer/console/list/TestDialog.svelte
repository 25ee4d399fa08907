<script lang="ts">
  import { onDestroy } from 'svelte';
  import type { Item } from '../../../src-main/api/registry-views.ts';
  import { messageOf } from '../../data/failure.ts';
  import Button from '../../ui/Button.svelte';
  import Modal from '../../ui/Modal.svelte';
  import type { ConsoleKind } from '../kinds.ts';
  import TestCard from '../TestCard.svelte';

  let { kind, item, onclose }: { kind: ConsoleKind; item: Item; onclose: () => void } = $props();
  const closed = new AbortController();
  onDestroy(() => closed.abort());
</script>

<Modal title="Test of {item.name}" {onclose}>
  <div class="stack">
    {#await kind.api.test({ ...item.written, name: item.name }, { signal: closed.signal })}
      <TestCard />
    {:then result}
      <TestCard {result} />
    {:catch error}
      <TestCard result={{ ok: false, error: messageOf(error) }} />
    {/await}
    <div class="close"><Button onclick={onclose}>Close</Button></div>
  </div>
</Modal>

<style>
  .close {
    position: sticky;
    bottom: 0;
    align-self: end;
  }
</style>
