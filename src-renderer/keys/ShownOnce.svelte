<script lang="ts">
  import type { IssuedKey } from '../data/api.ts';
  import Button from '../ui/Button.svelte';
  import Copyable from '../ui/Copyable.svelte';
  import Modal from '../ui/Modal.svelte';

  let { issued, onclose }: { issued: IssuedKey; onclose: () => void } = $props();
</script>

<Modal title="Copy the key now" {onclose}>
  <div class="stack">
    <p class="muted">It is shown only this once. If you lose it, rotate it.</p>
    <Copyable label="Key" text={issued.key} />
    <Copyable label="Line to paste" text={issued.paste} />
    <div class="row">
      <p class="grow muted small">
        The line goes in an OpenAB agent's configuration. Any other client needs the same five
        values.
      </p>
      <Button variant="primary" onclick={onclose}>Done</Button>
    </div>
  </div>
</Modal>
