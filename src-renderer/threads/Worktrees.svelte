<script lang="ts">
  import GitBranch from '@lucide/svelte/icons/git-branch';
  import { worktrees } from '../data/fleet.ts';
  import Disclosure from '../sessions/transcript/Disclosure.svelte';
  import Empty from '../ui/Empty.svelte';
  import Problem from '../ui/Problem.svelte';
  import ThreadChanges from './ThreadChanges.svelte';

  let opened = $state.raw<{ id: string; branch?: string; folder: string }>();

  const items = $derived(worktrees.value?.items ?? []);
  // One that was just removed stays, to say what became of its branch.
  const shown = $derived(
    opened && !items.some(({ id }) => id === opened?.id) ? [opened, ...items] : items,
  );
</script>

<section aria-label="Worktrees">
  <div class="bar row"><h2>Worktrees</h2></div>
  <Problem error={worktrees.error} />
  {#if shown.length === 0}
    <Empty icon={GitBranch} text="Flotilla has no worktree left on disk." />
  {:else}
    <div class="list">
      <p class="muted">
        Flotilla made these for agents to work in. Each stays until you remove it.
      </p>
      {#each shown as thread (thread.id)}
        {const expanded = $derived(opened?.id === thread.id)}
        <Disclosure
          icon={GitBranch}
          title={thread.branch ?? thread.folder}
          {expanded}
          ontoggle={() => (opened = expanded ? undefined : thread)}
        >
          <div class="box">
            <p class="folder muted small">{thread.folder}</p>
            <ThreadChanges id={thread.id} branch={thread.branch} named />
          </div>
        </Disclosure>
      {/each}
    </div>
  {/if}
</section>

<style>
  section {
    display: flex;
    flex-direction: column;
  }
  .list {
    padding: 12px var(--gutter);
    overflow-y: auto;
  }
  .list > p {
    margin-bottom: 8px;
  }
  .box {
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }
  .folder {
    padding: 10px 12px 0;
    overflow-wrap: anywhere;
  }
</style>
