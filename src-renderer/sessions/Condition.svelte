<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import type { SessionView } from '../../src-main/api/views.ts';
  import { api } from '../data/api.ts';
  import { Attempt } from '../data/attempt.svelte.ts';
  import Button from '../ui/Button.svelte';
  import { now } from '../ui/clock.ts';
  import Notice from '../ui/Notice.svelte';
  import Problem from '../ui/Problem.svelte';
  import { span, timeOfDay } from '../ui/words.ts';

  /** Says in words what the state alone does not. */
  let { session }: { session: SessionView } = $props();

  // A limit has a question of its own, which says more.
  const WAITS = {
    thread: 'Another session is writing in this thread. This one goes on when that one is done.',
    children: 'Waiting for the agents that it gave work to.',
  };
  const names = new Intl.ListFormat('en');

  const { id, state, waitsFor, resumesAt, background, stillRunning } = $derived(session);
  const resuming = new Attempt();
</script>

<Problem error={state === 'failed' ? session.error : resuming.error} />
{#if state === 'interrupted' && session.guest}
  <Notice>Flotilla stopped while this work was live. Use Replay to run it again.</Notice>
{:else if state === 'interrupted'}
  <Notice>
    Flotilla stopped while this session was live.
    {#snippet action()}
      <Button
        variant="primary"
        icon={Play}
        disabled={resuming.pending}
        onclick={() => resuming.run(() => api.sessions.resume({ id }))}
      >
        Resume
      </Button>
    {/snippet}
  </Notice>
{:else if session.live && session.ending}
  <Notice>Ending the agent and all that it started. They may still be acting.</Notice>
{:else if state === 'pausing' && background.length > 0}
  <Notice>
    {session.guest
      ? 'Not paused yet: these still act on its machine.'
      : 'Not paused yet: these commands still run in the background.'} Cancel ends them.
    {#each background as command, index (index)}<pre>{command}</pre>{/each}
  </Notice>
{:else if stillRunning.length > 0}
  <Notice>Still running below it: <strong>{names.format(new Set(stillRunning))}</strong>.</Notice>
{:else if state === 'pausing' && session.gate === 'none'}
  <Notice>This agent has no checkpoints, so it cannot be held. Cancel tells it to stop.</Notice>
{:else if state === 'pausing'}
  <Notice>Not paused yet: the agent is still at work. It will be held at its next call.</Notice>
{:else if resumesAt !== undefined}
  <Notice>
    Its provider has set a rate limit. It tries again by itself in {span(resumesAt - now())}, at
    {timeOfDay.format(resumesAt)}.
  </Notice>
{:else if state === 'recovering'}
  <Notice>The agent's process was lost. Flotilla is starting it again.</Notice>
{:else if waitsFor === 'thread' || waitsFor === 'children'}
  <Notice>{WAITS[waitsFor]}</Notice>
{/if}
{#if session.live && session.stalled}
  <Notice>The agent has been silent for a long time. Wait for it, or cancel the session.</Notice>
{/if}
