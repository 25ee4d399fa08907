<script lang="ts">
  import type { SessionView } from '../../src-main/api/views.ts';
  import Notice from '../ui/Notice.svelte';
  import Problem from '../ui/Problem.svelte';

  /** Says in words what the state alone does not. */
  let { session }: { session: SessionView } = $props();
</script>

<Problem error={session.state === 'failed' ? session.error : undefined} />
{#if session.state === 'interrupted'}
  <Notice>Flotilla quit while this session was live.</Notice>
{:else if session.live && session.ending}
  <Notice>Ending the agent and all that it started. They may still be acting.</Notice>
{:else if session.state === 'pausing' && session.background.length > 0}
  <Notice>
    Not paused yet: these commands still run in the background. Cancel ends them.
    {#each session.background as command, index (index)}<pre>{command}</pre>{/each}
  </Notice>
{:else if session.state === 'pausing'}
  <Notice>Not paused yet: the agent is still at work. It will be held at its next call.</Notice>
{/if}
{#if session.live && session.stalled}
  <Notice>The agent has been silent for a long time. Wait for it, or cancel the session.</Notice>
{/if}
