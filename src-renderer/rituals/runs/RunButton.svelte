<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import type { Ritual } from '../../../src-main/api/wiring.ts';
  import { api } from '../../data/api.ts';
  import type { Attempt } from '../../data/attempt.svelte.ts';
  import { wiring } from '../../data/fleet.ts';
  import { goTo } from '../../data/route.ts';
  import Button from '../../ui/Button.svelte';
  import { historyHref } from '../places.ts';
  import RunForm from './RunForm.svelte';

  interface Props {
    /** Of any registry. Only a schedule or a workflow gets a button. */
    unit: string;
    name: string;
    state: Ritual['state'];
    /** Its owner shows the error. */
    attempt: Attempt;
    quiet?: boolean;
  }

  let { unit, name, state: standing, attempt, quiet = false }: Props = $props();

  let asking = $state(false);
  const look = $derived({
    ...(quiet ? { variant: 'quiet' as const } : { icon: Play }),
    disabled: standing !== 'live' || attempt.pending,
  });
</script>

{#if unit === 'schedules'}
  <Button
    {...look}
    aria-label="Run now: {name}"
    onclick={() => attempt.run(() => api.rituals.runSchedule({ name }))}
  >
    Run now
  </Button>
{:else if unit === 'workflows'}
  <Button {...look} aria-label="Run {name}" onclick={() => (asking = true)}>Run</Button>
  {const workflow = $derived(asking && wiring.value?.workflows.find((one) => one.name === name))}
  {#if workflow}
    <RunForm
      {workflow}
      onclose={() => (asking = false)}
      onstarted={({ session }: { session?: string }, paused: boolean) => {
        // Step and Resume are in its session.
        if (paused && session) goTo('sessions', session);
        else location.hash = historyHref(workflow);
      }}
    />
  {/if}
{/if}
