<script lang="ts" module>
  import type { ApiClient } from '../../src-main/api/index.ts';

  type Answer = Parameters<ApiClient['inbox']['decide']>[0];

  /** What the person may write to the agent: a reply with a yes, or a note with a no. */
  export type Writes = 'reply' | 'note';

  /** One way to say yes. */
  export interface Allowance extends Pick<Answer, 'remember' | 'step'> {
    readonly label: string;
  }
</script>

<script lang="ts">
  import { api } from '../data/api.ts';
  import { Attempt } from '../data/attempt.svelte.ts';
  import Button from '../ui/Button.svelte';
  import { now } from '../ui/clock.ts';
  import Problem from '../ui/Problem.svelte';
  import { span } from '../ui/words.ts';

  interface Props {
    id: string;
    allowances: readonly Allowance[];
    denial: string;
    writes?: Writes;
    expiresAt?: number;
  }

  let { id, allowances, denial, writes, expiresAt }: Props = $props();

  const deciding = new Attempt();
  let note = $state('');

  function decide(answer: Omit<Answer, 'id'>, event?: MouseEvent): void {
    // The second half of a double click would land on the next item, which nobody has read.
    if (deciding.pending || (event && event.detail > 1)) return;
    void deciding.run(() => api.inbox.decide({ id, ...answer }));
  }

  function allow(reach: Omit<Allowance, 'label'>, event: MouseEvent): void {
    decide({ decision: 'allow', ...reach, note: writes === 'reply' ? note : undefined }, event);
  }

  function deny(event?: MouseEvent): void {
    decide({ decision: 'deny', note: note.trim() || undefined }, event);
  }
</script>

<Problem error={deciding.error} />
{#if writes === 'reply'}
  <textarea aria-label="Your reply" placeholder="Your reply" bind:value={note}></textarea>
{/if}
<div class="choices row">
  {#each allowances as { label, ...reach }, index (label)}
    <Button
      variant={index === 0 ? 'primary' : 'plain'}
      disabled={deciding.pending || (writes === 'reply' && note.trim() === '')}
      onclick={(event: MouseEvent) => allow(reach, event)}
    >
      {label}
    </Button>
  {/each}
  <div class="denial row">
    <Button disabled={deciding.pending} onclick={deny}>{denial}</Button>
    {#if writes === 'note'}
      <input
        aria-label="Note for a denial"
        placeholder="If you deny it, tell the agent why"
        bind:value={note}
        onkeydown={({ key, isComposing }) => {
          if (key === 'Enter' && !isComposing) deny();
        }}
      />
    {/if}
  </div>
</div>
{#if expiresAt !== undefined}
  <p class="muted small">
    With no answer in {span(expiresAt - now())}, Flotilla chooses “{denial}”.
  </p>
{/if}

<style>
  .choices {
    flex-wrap: wrap;
    gap: 6px;
  }
  .denial {
    gap: 6px;
  }
  .denial:has(input) {
    flex: 1 1 290px;
  }
  .denial input {
    min-height: 28px;
    padding-block: 0;
  }
</style>
