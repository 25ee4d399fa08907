<script lang="ts">
  import { hrefOf } from '../../data/route.ts';
  import { readablePrompt } from '../../rituals/inputs.ts';
  import Glyph from '../../ui/Glyph.svelte';
  import { STATES } from '../../ui/states.ts';
  import { stateOf } from '../attention.ts';
  import { titleOf } from '../calls/wording.ts';
  import { isSession, type Family } from '../family.ts';

  let { family, selected }: { family: Family; selected: string } = $props();

  const paused = $derived(family.sessions.some(({ pauseRequested }) => pauseRequested));
</script>

<ul>
  {#each family.branches as { item, depth } (item.id)}
    <li aria-level={depth + 1} style:--depth={depth}>
      {#if isSession(item)}
        {const { label, shape } = $derived(STATES[stateOf(item)])}
        {const hold = $derived(item.held[0])}
        <a
          class="member nested"
          href={hrefOf('sessions', item.id)}
          aria-current={item.id === selected ? 'true' : undefined}
        >
          <Glyph {shape} />
          <strong class="truncate">{item.agent}</strong>
          <span class="muted small">{label}</span>
          <span class="note muted small truncate">
            {hold ? titleOf(hold.call, item.cwd) : item.title}
          </span>
          {#if item.branch}<code class="note muted truncate">{item.branch}</code>{/if}
        </a>
      {:else}
        {const { label, shape } = $derived(STATES[item.status])}
        {const running = $derived(item.status === 'running')}
        <div class="member nested">
          <Glyph {shape} />
          <strong class="truncate">{item.to}</strong>
          <span class="muted small">{running && paused ? 'Still running' : label}</span>
          <span class="note muted small truncate">{readablePrompt(item.to, item.prompt)}</span>
          {#if running}<span class="note muted small">No gate can hold it.</span>{/if}
        </div>
      {/if}
    </li>
  {/each}
</ul>
{#if family.branches.length === 1}
  <p class="muted">The agents that this session gives work to appear here.</p>
{/if}

<style>
  ul {
    padding: 6px;
    list-style: none;
  }
  .member {
    --inset: 8px;
    padding-right: 8px;
    border-radius: var(--radius);
  }
  a:hover {
    background-color: var(--wash);
  }
  a[aria-current] {
    background-color: var(--selected);
  }
  .note {
    grid-column: 2 / -1;
  }
  code {
    font-size: 11px;
  }
  p {
    padding: 4px 14px;
  }
</style>
