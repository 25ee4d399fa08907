<script lang="ts">
  import { api } from '../../data/api.ts';
  import { Attempt } from '../../data/attempt.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Problem from '../../ui/Problem.svelte';

  let { id, paused }: { id: string; paused: boolean } = $props();

  const deciding = new Attempt();
  let note = $state('');

  function allow(event: MouseEvent): void {
    // The second half of a double click would land on the next call, which nobody has read.
    if (event.detail > 1) return;
    void deciding.run(() => api.inbox.decide({ id, decision: 'allow', step: paused }));
  }

  function deny(event: SubmitEvent): void {
    event.preventDefault();
    void deciding.run(() =>
      api.inbox.decide({ id, decision: 'deny', note: note.trim() || undefined }),
    );
  }
</script>

<Problem error={deciding.error} />
<form class="row" onsubmit={deny}>
  <Button variant="primary" disabled={deciding.pending} onclick={allow}>
    {paused ? 'Allow and step' : 'Allow'}
  </Button>
  <Button type="submit" disabled={deciding.pending}>Deny</Button>
  <input aria-label="Note for a denial" placeholder="If you deny it, say why" bind:value={note} />
</form>

<style>
  form {
    gap: 6px;
    padding: 8px 12px;
  }
  form input {
    min-height: 28px;
    padding-block: 0;
  }
</style>
