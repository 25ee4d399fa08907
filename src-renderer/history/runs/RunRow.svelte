<script lang="ts">
  import type { StoredDelegation } from '../../../src-main/api/views.ts';
  import { hrefOf } from '../../data/route.ts';
  import { readablePrompt } from '../../rituals/inputs.ts';
  import StateIcon from '../../ui/StateIcon.svelte';
  import { STATES } from '../../ui/states.ts';
  import { dayAndTime, duration } from '../../ui/words.ts';
  import { nameOf } from '../figures.ts';
  import { marked } from './marked.ts';

  let { run, q }: { run: StoredDelegation; q: string } = $props();

  const { startedAt, endedAt } = $derived(run);
  const prompt = $derived(readablePrompt(run.to, run.prompt));
  const detail = $derived(run.match ?? run.error ?? run.result ?? '');
</script>

{#snippet highlighted(text: string)}
  {#each marked(text, q) as piece, index (index)}
    {#if index % 2}<mark>{piece}</mark>{:else}{piece}{/if}
  {/each}
{/snippet}

<a href={hrefOf('history', run.id)}>
  <StateIcon state={run.status} />
  <strong class="truncate" title={run.to}>{nameOf(run.to)}</strong>
  <span class="truncate">{@render highlighted(prompt || 'Its prompt was not stored.')}</span>
  <time class="muted small numeric">{dayAndTime.format(run.createdAt)}</time>
  <span class="from muted small truncate">from {nameOf(run.from)}</span>
  <span class="muted small truncate">{@render highlighted(detail)}</span>
  <span class="end muted small numeric">
    {run.status === 'completed' && startedAt && endedAt
      ? duration(endedAt - startedAt)
      : STATES[run.status].label}
  </span>
</a>

<style>
  a {
    display: grid;
    grid-template-columns: auto clamp(96px, 13vw, 170px) minmax(0, 1fr) auto;
    align-items: center;
    column-gap: 10px;
    padding: 7px var(--gutter);
    border-bottom: 1px solid var(--line);
  }
  a:hover {
    background: var(--wash);
  }
  .from {
    grid-column: 2;
  }
  time,
  .end {
    text-align: right;
  }
  mark {
    border-radius: 2px;
    background: color-mix(in srgb, var(--accent) 20%, transparent);
    color: var(--text);
  }
</style>
