<script lang="ts">
  import Pencil from '@lucide/svelte/icons/pencil';
  import type { Edit } from '../../../src-main/api/review.ts';
  import { api } from '../../data/api.ts';
  import { messageOf } from '../../data/failure.ts';
  import { goTo } from '../../data/route.ts';
  import CallDetail from '../../sessions/calls/CallDetail.svelte';
  import Button from '../../ui/Button.svelte';
  import Modal from '../../ui/Modal.svelte';
  import Problem from '../../ui/Problem.svelte';
  import { timeOfDay } from '../../ui/words.ts';

  /** The calls that changed one file. */
  let { edits }: { edits: readonly Edit[] } = $props();

  let opened = $state.raw<Edit>();
</script>

<div class="edits row muted small">
  {edits.length > 0 ? 'Edited by' : 'No edit call names this file. A command may have changed it.'}
  {#each edits as edit (`${edit.session} ${edit.seq}`)}
    <Button variant="quiet" icon={Pencil} onclick={() => (opened = edit)}>
      {edit.agent} at {timeOfDay.format(edit.at)}
    </Button>
  {/each}
</div>

{#if opened}
  {const { session, agent, cwd, seq, at } = $derived(opened)}
  <Modal title="Edit by {agent} at {timeOfDay.format(at)}" onclose={() => (opened = undefined)}>
    <div class="stack">
      {#await api.sessions.transcript({ id: session, after: seq - 1, limit: 1 }) then { items }}
        {#each items as { event } (event)}
          {#if event.type === 'call'}<div class="call">
              <CallDetail call={event.call} {cwd} />
            </div>{/if}
        {/each}
      {:catch error}
        <Problem error={messageOf(error)} />
      {/await}
      <div class="buttons row">
        <Button onclick={() => (opened = undefined)}>Close</Button>
        <Button onclick={() => goTo('sessions', session)}>Open the session</Button>
      </div>
    </div>
  </Modal>
{/if}

<style>
  .edits {
    flex-wrap: wrap;
    gap: 0 4px;
    min-height: 30px;
    padding: 0 12px;
    border-block: 1px solid var(--line);
  }
  .call {
    overflow: clip;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }
</style>
