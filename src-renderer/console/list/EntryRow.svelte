<script lang="ts">
  import Trash from '@lucide/svelte/icons/trash-2';
  import type { Item } from '../../../src-main/api/registry-views.ts';
  import { Attempt } from '../../data/attempt.svelte.ts';
  import RunButton from '../../rituals/runs/RunButton.svelte';
  import Button from '../../ui/Button.svelte';
  import Glyph from '../../ui/Glyph.svelte';
  import Tag from '../../ui/Tag.svelte';
  import { consoleHref, fileNameOf } from '../address.ts';
  import { unsaved } from '../editor/unsaved.ts';
  import type { ConsoleKind } from '../kinds.ts';
  import { duration } from '../../ui/words.ts';
  import { outcomeOf, standingOf } from '../standing.ts';
  import { withField } from '../values.ts';
  import { summaryOf } from './summary.ts';

  interface Props {
    kind: ConsoleKind;
    item: Item;
    ontest: () => void;
    ondelete: () => void;
  }

  let { kind, item, ontest, ondelete }: Props = $props();
  const switching = new Attempt();

  const { name, state: inForce, status, written = {}, revision } = $derived(item);
  const href = $derived(consoleHref(kind.unit, fileNameOf(item)));
  const standing = $derived(standingOf(item));
  const problem = $derived(switching.error ?? item.error ?? status.lastError);
  const flip = $derived(inForce === 'disabled' ? 'Enable' : 'Disable');

  function toggle(): Promise<unknown> {
    const entry = withField(written, 'enabled', flip === 'Enable' ? undefined : false);
    return kind.api.update({ params: { name }, body: { ...entry, revision } });
  }
</script>

<div class={['entry', { off: inForce === 'disabled' }]}>
  <Glyph shape={standing.shape} />
  <div class="row">
    <a class="truncate" {href}>{name}</a>
    {#if unsaved.has(href)}<Tag text="Unsaved edits" />{/if}
    <span class="summary grow muted small truncate">{summaryOf(kind.schema, written)}</span>
  </div>
  <div class="runs row">
    {#each status.runs.toReversed() as run (run.id)}
      <Glyph shape={outcomeOf(run).shape} label="Run: {outcomeOf(run).label}" />
    {/each}
  </div>
  <span class={['small numeric', standing.shape === 'alert' ? 'urgent' : 'muted']}>
    {standing.label}{status.latencyMs === undefined ? '' : ` · ${duration(status.latencyMs)}`}
  </span>
  <div class="actions row">
    <RunButton quiet unit={kind.unit} {name} state={inForce} attempt={switching} />
    {#if inForce === 'unapproved'}
      <Button aria-label="Review {name}" onclick={() => (location.hash = href)}>Review</Button>
    {:else}
      <Button variant="quiet" aria-label="Test {name}" disabled={!item.written} onclick={ontest}>
        Test
      </Button>
    {/if}
    <!-- Writing the last good version would undo whatever the file holds now. -->
    <Button
      variant="quiet"
      aria-label="{flip} {name}"
      title={item.error && 'Settle what is in the file first'}
      disabled={item.error !== undefined || switching.pending}
      onclick={() => switching.run(toggle)}
    >
      {flip}
    </Button>
    <Button variant="quiet" icon={Trash} aria-label="Delete {name}" onclick={ondelete} />
  </div>
  {#if problem}<p class={['problem small', { muted: item.consent }]}>{problem}</p>{/if}
</div>

<style>
  .entry {
    position: relative;
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto 124px minmax(164px, auto);
    align-items: center;
    column-gap: 10px;
    padding: 7px 12px 7px var(--gutter);
    border-bottom: 1px solid var(--line);
  }
  .entry:hover {
    background: var(--wash);
  }
  a {
    font-weight: 600;
    outline: none;
  }
  /* The whole row is the link. */
  a::after {
    content: '';
    position: absolute;
    inset: 0;
  }
  a:focus-visible::after {
    outline: 2px solid var(--accent);
    outline-offset: -2px;
  }
  .off a {
    color: var(--muted);
  }
  .runs {
    gap: 2px;
    margin-right: 6px;
  }
  @media (width < 900px) {
    .summary {
      display: none;
    }
  }
  .urgent {
    color: var(--accent);
    font-weight: 500;
  }
  .actions {
    position: relative;
    justify-content: end;
    gap: 2px;
  }
  .actions :global(button:not(:last-child)) {
    min-width: 64px;
  }
  .problem {
    display: -webkit-box;
    grid-column: 2 / -1;
    margin-bottom: 2px;
    overflow: hidden;
    overflow-wrap: anywhere;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }
  .problem:not(.muted) {
    color: var(--bad);
  }
</style>
