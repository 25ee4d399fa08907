<script lang="ts">
  import RotateCcw from '@lucide/svelte/icons/rotate-ccw';
  import type { Snippet } from 'svelte';
  import type { RitualRun } from '../../../src-main/api/rituals.ts';
  import { api } from '../../data/api.ts';
  import { Attempt } from '../../data/attempt.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Problem from '../../ui/Problem.svelte';
  import { counted } from '../../ui/words.ts';
  import RunGraph from '../graph/RunGraph.svelte';

  interface Props {
    run: RitualRun;
    onretried: (retry: { id: string; session?: string }) => void;
    /** A link to the other place that shows this run. */
    children: Snippet;
  }

  let { run, onretried, children }: Props = $props();

  const { id, status, steps = [] } = $derived(run);
  const done = $derived(
    steps.filter(({ attempts }) => attempts.every((one) => one.status === 'completed')).length,
  );
  const retrying = new Attempt();
</script>

<section aria-label="Run">
  <div class="heading row">
    <span class="grow muted truncate">{done} of {counted(steps.length, 'step')} completed</span>
    {@render children()}
    {#if status !== 'running' && status !== 'completed'}
      <Button
        icon={RotateCcw}
        title="Redo only what did not complete"
        disabled={retrying.pending}
        onclick={() => retrying.run(() => api.rituals.retry({ id }).then(onretried))}
      >
        Retry
      </Button>
    {/if}
  </div>
  {#if retrying.error}<div class="problem"><Problem error={retrying.error} /></div>{/if}
  <RunGraph {steps} />
</section>

<style>
  section {
    display: flex;
    flex-direction: column;
    min-width: 0;
    min-height: 0;
  }
  .heading {
    flex: none;
    gap: 12px;
    height: 40px;
    padding-inline: var(--gutter) 12px;
  }
  .heading :global(a) {
    flex: none;
    color: var(--accent);
  }
  .heading :global(a:hover) {
    text-decoration: underline;
  }
  .problem {
    padding: 0 var(--gutter) 8px;
  }
</style>
