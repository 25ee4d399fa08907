<script lang="ts">
  import type { SessionView } from '../../src-main/api/views.ts';
  import { inbox } from '../data/fleet.ts';
  import { hrefOf } from '../data/route.ts';
  import Age from '../ui/Age.svelte';
  import StateIcon from '../ui/StateIcon.svelte';
  import { byUrgency, stateOf } from './attention.ts';

  let { sessions, selected }: { sessions: readonly SessionView[]; selected?: string } = $props();

  const ARROWS: Partial<Record<string, number>> = { ArrowUp: -1, ArrowDown: 1 };

  const groups = $derived(byUrgency(sessions, inbox.value?.items));
  const ids = $derived(groups.flatMap((group) => group.branches.map(({ item }) => item.id)));
  /** The list is one stop for Tab; the arrows move within it. */
  const tabStop = $derived(selected && ids.includes(selected) ? selected : ids[0]);

  function move(event: KeyboardEvent, from: string): void {
    const offset = ARROWS[event.key];
    if (!offset) return;
    event.preventDefault();
    const link = document.getElementById(`session-${ids[ids.indexOf(from) + offset] ?? from}`);
    link?.focus();
    link?.click();
  }
</script>

<nav aria-label="Sessions">
  {#each groups as group (group.title)}
    <section aria-label={group.title}>
      <h2 class="muted small">{group.title}</h2>
      {#each group.branches as { item: session, depth } (session.id)}
        <a
          id="session-{session.id}"
          class="nested"
          style:--depth={depth}
          href={hrefOf('sessions', session.id)}
          aria-current={session.id === selected ? 'true' : undefined}
          tabindex={session.id === tabStop ? 0 : -1}
          onkeydown={(event) => {
            move(event, session.id);
          }}
        >
          <StateIcon state={stateOf(session)} />
          <strong class="truncate">{session.agent}</strong>
          <Age since={session.createdAt} />
          <span class="title muted small truncate">{session.title}</span>
        </a>
      {/each}
    </section>
  {/each}
</nav>

<style>
  nav {
    flex: 1;
    padding: 0 8px 8px;
    overflow-y: auto;
  }
  h2 {
    padding: 14px 12px 4px;
    font-weight: 500;
  }
  a {
    --inset: 12px;
    padding-right: 10px;
    border-radius: var(--radius);
  }
  a:hover {
    background-color: var(--wash);
  }
  a[aria-current] {
    background-color: var(--selected);
  }
  .title {
    grid-column: 2 / -1;
  }
</style>
