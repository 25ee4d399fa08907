<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import X from '@lucide/svelte/icons/x';
  import type { SessionView } from '../../../src-main/api/views.ts';
  import { api } from '../../data/api.ts';
  import { Attempt } from '../../data/attempt.svelte.ts';
  import { breakpoints } from '../../data/fleet.ts';
  import Button from '../../ui/Button.svelte';
  import Problem from '../../ui/Problem.svelte';
  import { describeBreakpoint } from './breakpoint.ts';
  import NewBreakpoint from './NewBreakpoint.svelte';

  /** Without a session, those that hold always. */
  let { session }: { session?: SessionView } = $props();

  const removing = new Attempt();
  let adding = $state(false);

  const items = $derived(
    breakpoints.value?.items.filter((one) => !one.session || one.session === session?.id) ?? [],
  );
</script>

<div class="breakpoints stack">
  <Problem error={removing.error ?? breakpoints.error} />
  {#if items.length === 0}
    <p class="muted">A breakpoint pauses a session before a call that matches it.</p>
  {:else}
    <ul>
      {#each items as breakpoint (breakpoint.id)}
        {const words = $derived(describeBreakpoint(breakpoint))}
        {const isHit = $derived(session?.held.some((hold) => hold.breakpoint === breakpoint.id))}
        <li class="row">
          <div class="grow">
            <p>{words}</p>
            <p class="muted small">
              {breakpoint.session ? 'This session' : 'Always'}
              {#if isHit}· <strong>Stopped here</strong>{/if}
            </p>
          </div>
          <Button
            variant="quiet"
            icon={X}
            aria-label="Remove {words}"
            onclick={() => removing.run(() => api.breakpoints.remove({ id: breakpoint.id }))}
          />
        </li>
      {/each}
    </ul>
  {/if}
  <div><Button icon={Plus} onclick={() => (adding = true)}>New breakpoint</Button></div>
</div>

{#if adding}
  <NewBreakpoint session={session?.live ? session : undefined} onclose={() => (adding = false)} />
{/if}

<style>
  .breakpoints {
    padding: 12px;
  }
  ul {
    padding: 0;
    overflow-wrap: anywhere;
  }
  li + li {
    margin-top: 8px;
  }
  strong {
    color: var(--accent);
  }
</style>
