<script lang="ts">
  import { onDestroy, type Snippet } from 'svelte';
  import { Attempt } from '../data/attempt.svelte.ts';
  import Button from './Button.svelte';
  import Problem from './Problem.svelte';

  interface Props {
    /** The words on its button. */
    action: string;
    dismissal?: string;
    danger?: boolean;
    /** If it rejects, the form shows why and keeps what was typed. */
    submit: (closed: AbortSignal) => Promise<unknown>;
    oncancel: () => void;
    children: Snippet;
  }

  let {
    action,
    dismissal = 'Cancel',
    danger = false,
    submit,
    oncancel,
    children,
  }: Props = $props();
  const submitting = new Attempt();
  const closing = new AbortController();
  onDestroy(() => {
    closing.abort();
  });

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    if (!submitting.pending) void submitting.run(() => submit(closing.signal));
  }
</script>

<form class="stack" {onsubmit}>
  {@render children()}
  <Problem error={submitting.error} />
  <div class="buttons row">
    <Button onclick={oncancel}>{dismissal}</Button>
    <Button type="submit" variant={danger ? 'danger' : 'primary'} disabled={submitting.pending}>
      {action}
    </Button>
  </div>
</form>

<style>
  .buttons {
    margin-top: 4px;
  }
</style>
