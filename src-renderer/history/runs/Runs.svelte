<script lang="ts">
  import History from '@lucide/svelte/icons/history';
  import Search from '@lucide/svelte/icons/search';
  import { onMount, untrack } from 'svelte';
  import type { VListHandle } from 'virtua/svelte';
  import type { StoredDelegation } from '../../../src-main/api/views.ts';
  import { api } from '../../data/api.ts';
  import { Attempt } from '../../data/attempt.svelte.ts';
  import { changes } from '../../data/fleet.ts';
  import { goTo } from '../../data/route.ts';
  import Button from '../../ui/Button.svelte';
  import Empty from '../../ui/Empty.svelte';
  import LongList from '../../ui/LongList.svelte';
  import Problem from '../../ui/Problem.svelte';
  import { counted } from '../../ui/words.ts';
  import Export from '../Export.svelte';
  import { currentQuery, setFilter } from './filter.svelte.ts';
  import Filters from './Filters.svelte';
  import { Results } from './results.svelte.ts';
  import RunRow from './RunRow.svelte';

  /** The next page is read when this few pixels are left below. */
  const NEAR_END = 1200;

  const results = new Results();
  const exporting = new Attempt();
  let list = $state<VListHandle>();

  const { items = [], next, query } = $derived({ ...results.found });

  $effect(() => {
    currentQuery();
    untrack(() => {
      list?.scrollTo(0);
      results.restart();
    });
  });

  // New runs come in only at the top, so that no row moves under a person who has scrolled.
  onMount(() =>
    changes.watch('lobby', () => {
      if (!list?.getScrollOffset()) results.restart();
    }),
  );

  function onscroll(offset: number): void {
    if (offset === 0) results.restart();
    else if (list && list.getScrollSize() - list.getViewportSize() - offset < NEAR_END)
      results.readOn();
  }
</script>

<div class="tools row" role="search">
  <Filters seen={items.map(({ to }) => to)} />
  <Export format="CSV" attempt={exporting} read={() => api.history.exportList(currentQuery())} />
</div>
<Problem error={results.reading.error ?? exporting.error} />
{#if query && items.length > 0}
  <div class="list">
    <LongList
      label="Runs"
      {items}
      key={(run: StoredDelegation) => run.id}
      partial={Boolean(next)}
      bind:scroller={list}
      {onscroll}
    >
      {#snippet children(run)}<RunRow {run} q={query.q} />{/snippet}
    </LongList>
  </div>
  <p class="count muted small" role="status">
    {counted(items.length, 'run')}{next ? ', and more as you scroll' : ''}
  </p>
{:else if query && Object.values(query).some(Boolean)}
  <Empty icon={Search} text="No run matches.">
    <Button
      onclick={() => {
        setFilter({});
      }}
    >
      Show all runs
    </Button>
  </Empty>
{:else if query}
  <Empty icon={History} text="Each piece of work that an agent is given is kept here.">
    <Button
      variant="primary"
      onclick={() => {
        goTo('sessions');
      }}
    >
      Go to Sessions
    </Button>
  </Empty>
{/if}

<style>
  .tools {
    flex-wrap: wrap;
    padding: 10px 12px 10px var(--gutter);
    border-bottom: 1px solid var(--line);
  }
  .list {
    flex: 1;
    min-height: 0;
  }
  .count {
    padding: 5px var(--gutter);
    border-top: 1px solid var(--line);
  }
</style>
