<script lang="ts">
  import type { RitualRun } from '../../../src-main/api/rituals.ts';
  import { api } from '../../data/api.ts';
  import { changes } from '../../data/fleet.ts';
  import { Live } from '../../data/live.svelte.ts';
  import { goTo } from '../../data/route.ts';
  import Problem from '../../ui/Problem.svelte';
  import { historyHref } from '../places.ts';
  import WorkflowRun from './WorkflowRun.svelte';

  const RUNS_SEARCHED = 1000;

  /** Fixed for the life of the component. */
  let { session, workflow: name }: { session: string; workflow: string } = $props();

  const run = new Live<RitualRun | undefined>(changes, 'registries', async (known) => {
    if (known) return api.rituals.run({ id: known.id });
    const { items } = await api.rituals.runs({ unit: 'workflows', name, limit: RUNS_SEARCHED });
    return items.find((one) => one.session === session);
  });
</script>

<Problem error={run.error} />
{#if run.value}
  <div class="run">
    <WorkflowRun
      run={run.value}
      onretried={(retry: { session?: string }) => goTo('sessions', retry.session)}
    >
      <a href={historyHref({ unit: 'workflows', name })}>All runs</a>
    </WorkflowRun>
  </div>
{/if}

<style>
  .run {
    display: flex;
    flex: none;
    flex-direction: column;
    max-height: 62%;
    border-bottom: 1px solid var(--line);
  }
</style>
