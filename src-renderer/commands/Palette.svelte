<script lang="ts">
  import { consoleHref, fileNameOf } from '../console/address.ts';
  import { agents, sessions, worktrees } from '../data/fleet.ts';
  import { goTo } from '../data/route.ts';
  import { revealHidden } from '../sessions/calls/faithful.ts';
  import { reviewHref } from '../threads/address.ts';
  import Modal from '../ui/Modal.svelte';
  import { commands } from './commands.svelte.ts';

  interface Choice {
    readonly label: string;
    readonly group: string;
    readonly keys?: string;
    readonly run: () => void;
  }

  let { onclose }: { onclose: () => void } = $props();
  const id = $props.id();

  const MAX_SHOWN = 60;
  const GROUP_ORDER = ['Session', 'Fleet', 'Go', 'File'];

  let query = $state('');
  let cursor = $state(0);

  // Taken once, so that nothing moves under the cursor.
  const listed: Choice[] = commands.available
    .filter((command) => command.id !== 'palette')
    .toSorted((a, b) => GROUP_ORDER.indexOf(a.menu) - GROUP_ORDER.indexOf(b.menu))
    .map((command) => ({
      label: command.route ? `Go to ${command.label}` : command.label,
      group: command.menu === 'Session' ? 'This session' : '',
      keys: commands.keysOf(command.id)?.printed,
      run: () => commands.run(command.id),
    }));
  const places: Choice[] = $derived([
    ...(worktrees.value?.items ?? []).map((thread) => ({
      label: `Review ${thread.branch}`,
      group: 'Worktree',
      run: () => (location.hash = reviewHref(thread.id)),
    })),
    ...(sessions.value?.items ?? []).map((session) => ({
      label: `${session.agent}: ${revealHidden(session.title)}`,
      group: 'Session',
      run: () => goTo('sessions', session.id),
    })),
    ...(agents.value?.items ?? []).map((agent) => ({
      label: `Edit ${agent.name}`,
      group: 'Agent',
      run: () => (location.hash = consoleHref('agents', fileNameOf(agent))),
    })),
  ]);
  const shown = $derived.by(() => {
    const words = query.toLowerCase().split(/\s+/);
    return [...listed, ...places]
      .filter(({ label }) => words.every((word) => label.toLowerCase().includes(word)))
      .slice(0, MAX_SHOWN);
  });

  function choose(choice: Choice | undefined): void {
    if (!choice) return;
    onclose();
    choice.run();
  }

  function onkeydown(event: KeyboardEvent): void {
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || (!move && event.key !== 'Enter')) return;
    event.preventDefault();
    if (!move) choose(shown[cursor]);
    else if (shown.length > 0) cursor = (cursor + move + shown.length) % shown.length;
  }

  $effect(() => document.getElementById(`${id}-${cursor}`)?.scrollIntoView({ block: 'nearest' }));
</script>

<div class="palette">
  <Modal title="Commands" {onclose}>
    <input
      role="combobox"
      aria-label="Command"
      aria-controls={id}
      aria-expanded={shown.length > 0}
      aria-activedescendant={shown[cursor] && `${id}-${cursor}`}
      placeholder="Find a command, session, worktree or agent"
      bind:value={query}
      oninput={() => (cursor = 0)}
      {onkeydown}
    />
    <div {id} role="listbox" aria-label="Matches" hidden={shown.length === 0}>
      {#each shown as choice, index (index)}
        <button
          id="{id}-{index}"
          class="row"
          role="option"
          tabindex="-1"
          aria-selected={index === cursor}
          onpointermove={() => (cursor = index)}
          onclick={() => choose(choice)}
        >
          <span class="grow truncate">{choice.label}</span>
          <span class="muted small">{choice.group}</span>
          {#if choice.keys}<kbd class="muted">{choice.keys}</kbd>{/if}
        </button>
      {/each}
    </div>
    {#if shown.length === 0}<p class="muted" role="status">Nothing matches.</p>{/if}
  </Modal>
</div>

<style>
  .palette {
    display: contents;
  }
  .palette :global(dialog[open]) {
    padding: 0;
  }
  .palette :global(dialog > h2) {
    display: none;
  }
  input[role] {
    height: var(--bar);
    padding: 0 16px;
    border-width: 0 0 1px;
    border-color: var(--line);
    border-radius: 0;
    background: none;
    font-size: 14px;
    outline: none;
  }
  [role='listbox'] {
    max-height: min(364px, 60vh);
    padding: 6px;
    overflow-y: auto;
    scroll-padding: 6px;
  }
  button {
    width: 100%;
    height: 32px;
    padding: 0 10px;
    border: 0;
    border-radius: var(--radius);
    background: none;
    text-align: left;
  }
  [aria-selected='true'] {
    background: var(--selected);
  }
  kbd {
    padding: 0 5px;
    border: 1px solid var(--line-strong);
    border-radius: 4px;
    font: inherit;
    font-size: 11px;
  }
  p {
    padding: 12px 16px;
  }
</style>
