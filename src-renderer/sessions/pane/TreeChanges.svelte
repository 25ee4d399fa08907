<script lang="ts">
  import type { SessionView } from '../../../src-main/api/views.ts';
  import ThreadChanges from '../../threads/ThreadChanges.svelte';
  import Empty from '../../ui/Empty.svelte';
  import type { Family } from '../family.ts';

  let { session, family }: { session: SessionView; family: Family } = $props();

  let picked = $state<string>();

  /** A session of each thread, by the thread's id. */
  const places = $derived(
    new Map(family.sessions.flatMap((one) => (one.thread ? [[one.thread, one] as const] : []))),
  );
  // A planner seldom changes anything itself: what the person looks for is in a worktree below it.
  const likeliest = $derived(
    session.branch ? session : (family.sessions.findLast(({ branch }) => branch) ?? session),
  );
  const id = $derived(picked ?? likeliest.thread);
</script>

{#if id}
  {#if places.size > 1}
    <div class="picker">
      <select aria-label="Thread" bind:value={() => id, (choice) => (picked = choice)}>
        {#each places as [value, { branch, cwd }] (value)}
          <option {value}>{branch ?? cwd}</option>
        {/each}
      </select>
    </div>
  {/if}
  {#key id}<ThreadChanges {id} branch={places.get(id)?.branch} named={places.size > 1} />{/key}
{:else}
  <Empty text="This session has not started work in a folder." />
{/if}

<style>
  .picker {
    padding: 12px 12px 0;
  }
</style>
