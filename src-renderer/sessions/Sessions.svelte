<script lang="ts">
  import CircleDot from '@lucide/svelte/icons/circle-dot';
  import GitBranch from '@lucide/svelte/icons/git-branch';
  import MessagesSquare from '@lucide/svelte/icons/messages-square';
  import Plus from '@lucide/svelte/icons/plus';
  import { commands } from '../commands/commands.svelte.ts';
  import { breakpoints, sessions, worktrees } from '../data/fleet.ts';
  import { currentRoute, hrefOf } from '../data/route.ts';
  import Worktrees from '../threads/Worktrees.svelte';
  import Button from '../ui/Button.svelte';
  import Empty from '../ui/Empty.svelte';
  import Problem from '../ui/Problem.svelte';
  import { mostUrgent } from './attention.ts';
  import Breakpoints from './pane/Breakpoints.svelte';
  import Session from './Session.svelte';
  import SessionList from './SessionList.svelte';

  const items = $derived(sessions.value?.items ?? []);
  const id = $derived(currentRoute().id);
  /** What outlasts the sessions. */
  const pages = $derived([
    {
      page: 'worktrees',
      title: 'Worktrees',
      icon: GitBranch,
      count: worktrees.value?.items.length,
    },
    {
      page: 'breakpoints',
      title: 'Breakpoints',
      icon: CircleDot,
      count: breakpoints.value?.items.filter(({ session }) => !session).length,
    },
  ]);

  // The choice goes into the address, so that the session on screen never changes by itself.
  $effect(() => {
    const urgent = id ? undefined : mostUrgent(items);
    if (urgent) location.replace(hrefOf('sessions', urgent.id));
  });

  function start(): void {
    commands.run('newSession');
  }
</script>

<div class="sessions">
  <div class="list">
    <header class="bar row">
      <h1 class="grow">Sessions</h1>
      <Button
        variant="quiet"
        icon={Plus}
        aria-label="New session"
        aria-keyshortcuts={commands.keysOf('newSession')?.aria}
        onclick={start}
      >
        New
      </Button>
    </header>
    <Problem error={sessions.error} />
    <SessionList sessions={items} selected={id} />
    <footer>
      {#each pages as { page, title, icon: Icon, count } (page)}
        <a
          class="row muted"
          href={hrefOf('sessions', page)}
          aria-current={id === page ? 'page' : undefined}
        >
          <Icon /><span class="grow">{title}</span>
          {#if count}<span class="small numeric">{count}</span>{/if}
        </a>
      {/each}
    </footer>
  </div>
  {#if id === 'worktrees'}
    <Worktrees />
  {:else if id === 'breakpoints'}
    <section class="lasting" aria-label="Breakpoints">
      <div class="bar row"><h2>Breakpoints for every session</h2></div>
      <div class="column"><Breakpoints /></div>
    </section>
  {:else if id}
    {#key id}<Session {id} />{/key}
  {:else if sessions.value}
    <Empty icon={MessagesSquare} text="No session is running.">
      <Button variant="primary" onclick={start}>Start a session</Button>
    </Empty>
  {/if}
</div>

<style>
  .sessions {
    display: grid;
    flex: 1;
    grid-template: 100% / clamp(184px, 22vw, 300px) minmax(0, 1fr);
    min-height: 0;
  }
  .list {
    display: flex;
    flex-direction: column;
    border-right: 1px solid var(--line);
  }
  footer {
    padding: 6px 8px;
    border-top: 1px solid var(--line);
  }
  footer a {
    height: 28px;
    padding: 0 10px 0 12px;
    border-radius: var(--radius);
  }
  footer a:hover,
  footer a[aria-current] {
    background: var(--selected);
  }
  .lasting {
    overflow-y: auto;
  }
  .column {
    max-width: 560px;
    padding-inline: 8px;
  }
</style>
