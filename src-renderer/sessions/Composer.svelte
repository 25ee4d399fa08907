<script lang="ts" module>
  import { SvelteMap } from 'svelte/reactivity';

  /** By session, so that looking at another one loses nothing that was typed. */
  const drafts = new SvelteMap<string, string>();
</script>

<script lang="ts">
  import type { SessionView } from '../../src-main/api/views.ts';
  import { api } from '../data/api.ts';
  import { Attempt } from '../data/attempt.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Problem from '../ui/Problem.svelte';
  import StateIcon from '../ui/StateIcon.svelte';
  import { submitOnEnter } from '../ui/submit-on-enter.ts';

  let { session }: { session: SessionView } = $props();

  const sending = new Attempt();
  const prompt = $derived(drafts.get(session.id) ?? '');
  const ready = $derived(prompt.trim() !== '' && !sending.pending);

  async function send(): Promise<void> {
    const { id } = session;
    await api.sessions.prompt({ id, prompt });
    drafts.delete(id);
  }

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    if (ready) void sending.run(send);
  }
</script>

{#if session.queue.length > 0}
  <ol class="small muted" aria-label="Queued turns">
    {#each session.queue as turn (turn.id)}
      <li class="row"><StateIcon state="queued" /><span class="truncate">{turn.prompt}</span></li>
    {/each}
  </ol>
{/if}
<Problem error={sending.error} />
<form class="row" {onsubmit}>
  <textarea
    aria-label="Follow-up prompt"
    placeholder="Follow up with {session.agent}"
    readonly={sending.pending}
    bind:value={() => prompt, (text) => drafts.set(session.id, text)}
    onkeydown={submitOnEnter}></textarea>
  <Button type="submit" disabled={!ready}>Send</Button>
</form>

<style>
  ol {
    padding: 0;
    line-height: 22px;
  }
  form {
    align-items: end;
    gap: 6px;
  }
  form > :global(button) {
    height: 30px;
  }
</style>
