<script lang="ts">
  import type { Item } from '../../../src-main/api/registry-views.ts';
  import { hrefOf } from '../../data/route.ts';
  import Age from '../../ui/Age.svelte';
  import Glyph from '../../ui/Glyph.svelte';
  import Card from '../Card.svelte';
  import { duration } from '../../ui/words.ts';
  import { outcomeOf, standingOf } from '../standing.ts';

  let { item }: { item: Item } = $props();
  const { label, shape } = $derived(standingOf(item));
  const { latencyMs, lastError, runs } = $derived(item.status);
</script>

<Card
  label="Status"
  heading={label}
  {shape}
  note={latencyMs === undefined ? undefined : duration(latencyMs)}
>
  {#if item.consent}
    <p>{item.error}</p>
    {#if item.written}
      <p class="muted small">
        The form shows the version in force, and saving it replaces the edit. YAML shows the file.
      </p>
    {/if}
    {#if item.consent === 'waiting'}<a class="link" href={hrefOf('inbox')}>
        Decide in the Inbox
      </a>{/if}
  {:else if item.error}
    <p class="muted small">
      {item.state === 'live' ? 'Its last good version is still in force.' : 'It is not in force.'}
    </p>
  {/if}
  {#if lastError}<p class="small"><span class="muted">Last error:</span> {lastError}</p>{/if}
  {#if runs.length > 0}
    <ul aria-label="Recent runs">
      {#each runs as run (run.id)}
        {const outcome = $derived(outcomeOf(run))}
        <li class="row small">
          <Glyph {...outcome} />
          <a
            class={['grow truncate', { link: run.session }]}
            href={run.session && hrefOf('sessions', run.session)}
          >
            {run.title ?? outcome.label}
          </a>
          <span class="muted numeric">
            {#if run.durationMs !== undefined}<span class="took">
                {duration(run.durationMs)} ·
              </span>{/if}
            <Age since={run.at} /> ago
          </span>
        </li>
      {/each}
    </ul>
  {/if}
  <p class="muted small">{item.file}</p>
</Card>

<style>
  ul {
    padding: 0;
  }
  li {
    height: 24px;
  }
  @media (width < 900px) {
    .took {
      display: none;
    }
  }
  .link {
    color: var(--accent);
  }
</style>
