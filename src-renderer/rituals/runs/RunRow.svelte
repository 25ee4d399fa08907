<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import type { RitualRun } from '../../../src-main/api/rituals.ts';
  import { sessions } from '../../data/fleet.ts';
  import { hrefOf } from '../../data/route.ts';
  import { now } from '../../ui/clock.ts';
  import Glyph from '../../ui/Glyph.svelte';
  import { STATES } from '../../ui/states.ts';
  import { dayAndTime, span } from '../../ui/words.ts';
  import { observedState } from '../graph/steps.ts';

  /** With `onchoose` it is a button, and otherwise a link to its session, if it has one. */
  let { run, chosen, onchoose }: { run: RitualRun; chosen?: boolean; onchoose?: () => void } =
    $props();

  const { label, shape } = $derived(STATES[observedState(run, sessions.value?.items ?? [])]);
  const end = $derived(run.status === 'running' ? now() : run.delegation && run.endedAt);
</script>

{#snippet facts()}
  <Glyph {shape} />
  <span class="label truncate">{label}</span>
  <time class="muted numeric">{dayAndTime.format(run.at)}</time>
  <span class="note grow muted">{run.note}</span>
  {#if end}<span class="muted small numeric">{span(end - run.at)}</span>{/if}
{/snippet}

{#if onchoose}
  <button type="button" class="run row" aria-current={chosen} onclick={onchoose}>
    {@render facts()}
  </button>
{:else if run.session}
  <a class="run row" href={hrefOf('sessions', run.session)}>{@render facts()}<ChevronRight /></a>
{:else}
  <div class="run row">{@render facts()}</div>
{/if}

<style>
  .run {
    position: relative;
    width: 100%;
    min-height: 32px;
    padding: 4px 12px;
    border: 0;
    border-radius: var(--radius);
    background: none;
    text-align: left;
  }
  .run:not(div):hover {
    background: var(--wash);
  }
  .run:not(div)[aria-current='true'] {
    background: var(--selected);
  }
  .label {
    flex: 0 1 104px;
    font-weight: 500;
  }
  /* Beside a graph in a narrow window, the shape says it. */
  @container (width < 240px) {
    .label {
      position: absolute;
      opacity: 0;
    }
    .small {
      display: none;
    }
  }
  .note {
    overflow-wrap: anywhere;
  }
  .note:not(:empty) {
    padding-left: 12px;
  }
</style>
