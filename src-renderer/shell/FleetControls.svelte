<script lang="ts">
  import Pause from '@lucide/svelte/icons/pause';
  import Play from '@lucide/svelte/icons/play';
  import Square from '@lucide/svelte/icons/square';
  import type { Activity } from '../../src-main/api/views.ts';
  import { api } from '../data/api.ts';
  import { Attempt } from '../data/attempt.svelte.ts';
  import { sessions, status } from '../data/fleet.ts';
  import Button from '../ui/Button.svelte';
  import Confirm from '../ui/Confirm.svelte';
  import Glyph from '../ui/Glyph.svelte';
  import Problem from '../ui/Problem.svelte';
  import type { Shape } from '../ui/states.ts';
  import { counted } from '../ui/words.ts';

  const ACTIVITIES: Record<Activity, { label: string; shape: Shape }> = {
    idle: { label: 'Idle', shape: 'ring' },
    working: { label: 'Working', shape: 'half' },
    paused: { label: 'Paused', shape: 'bars' },
    'needs-you': { label: 'Needs you', shape: 'alert' },
  };

  const control = new Attempt();
  let cancelling = $state(false);

  const anyLive = $derived(sessions.value?.items.some(({ live }) => live));
</script>

{#if status.value}
  {const { activity, pausedAll, liveWork, ungatedWork, demoRunning, listening } = $derived(
    status.value,
  )}
  <div class="controls stack">
    <Problem error={control.error} />
    {#if liveWork > 0 || anyLive}
      <Button icon={Square} onclick={() => (cancelling = true)}>Cancel all…</Button>
    {/if}
    {#if demoRunning}
      <Button icon={Square} onclick={() => control.run(() => api.demo.stop())}>Stop demo</Button>
    {/if}
    <Button
      icon={pausedAll ? Play : Pause}
      onclick={() => control.run(() => (pausedAll ? api.resumeAll() : api.pauseAll()))}
    >
      {pausedAll ? 'Resume all' : 'Pause all'}
    </Button>
    {#if pausedAll}
      <p class="muted small">
        New sessions start paused.
        {#if ungatedWork > 0}No gate can hold {counted(ungatedWork, 'running delegation')}.{/if}
      </p>
    {/if}
    <div class="small">
      <p class="row"><Glyph shape={ACTIVITIES[activity].shape} />{ACTIVITIES[activity].label}</p>
      <p class="address muted numeric truncate">
        {listening.ok ? new URL(listening.url).host : 'Not listening'}
      </p>
    </div>
  </div>
{/if}

{#if cancelling}
  <Confirm
    title="Cancel all work?"
    consequence="Every session ends, and every delegation is cancelled. Files and worktrees are kept."
    action="Cancel all"
    dismissal="Keep working"
    confirmed={() => api.cancelAll()}
    onclose={() => (cancelling = false)}
  />
{/if}

<style>
  .controls {
    gap: 8px;
  }
  p {
    padding-left: 8px;
  }
  .address {
    padding-left: 30px;
  }
</style>
