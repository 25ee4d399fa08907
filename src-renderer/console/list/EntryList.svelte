<script lang="ts">
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import Plus from '@lucide/svelte/icons/plus';
  import type { Item } from '../../../src-main/api/registry-views.ts';
  import Button from '../../ui/Button.svelte';
  import Confirm from '../../ui/Confirm.svelte';
  import Empty from '../../ui/Empty.svelte';
  import LongList from '../../ui/LongList.svelte';
  import Problem from '../../ui/Problem.svelte';
  import { alphabet, counted, passesFilter } from '../../ui/words.ts';
  import { consoleHref, fileNameOf, NEW } from '../address.ts';
  import { unsaved } from '../editor/unsaved.ts';
  import type { ConsoleKind } from '../kinds.ts';
  import { standingOf } from '../standing.ts';
  import EntryRow from './EntryRow.svelte';
  import { summaryOf } from './summary.ts';
  import TestDialog from './TestDialog.svelte';

  let { kind }: { kind: ConsoleKind } = $props();

  let filter = $state('');
  let testing = $state.raw<Item>();
  let deleting = $state.raw<Item>();

  const all = $derived(kind.entries.value?.items);
  const needsYou = (item: Item): boolean => item.error !== undefined || item.state === 'unapproved';
  const shown = $derived(
    (all ?? [])
      .filter(matches)
      .sort(
        (a, b) => Number(needsYou(b)) - Number(needsYou(a)) || alphabet.compare(a.name, b.name),
      ),
  );

  function matches(item: Item): boolean {
    const words = [item.name, summaryOf(kind.schema, item.written ?? {}), standingOf(item).label];
    return passesFilter(filter, ...words);
  }

  async function remove(file: string): Promise<void> {
    await kind.api.remove({ name: file });
    unsaved.delete(consoleHref(kind.unit, file));
  }
</script>

{#snippet add()}
  {const href = $derived(consoleHref(kind.unit, NEW))}
  <Button variant="primary" icon={Plus} onclick={() => (location.hash = href)}>
    {unsaved.has(href) ? 'Finish the new' : 'New'}
    {kind.noun}
  </Button>
{/snippet}

<Problem error={kind.entries.error} />
{#if all?.length === 0}
  <Empty icon={FolderOpen} text="You have no {kind.noun}s yet.">
    {@render add()}
  </Empty>
{:else if all}
  <div class="bar row">
    <input type="search" aria-label="Filter" placeholder="Filter" bind:value={filter} />
    <span class="grow muted small truncate" role="status">
      {shown.length < all.length ? `${shown.length} of` : ''}
      {counted(all.length, kind.noun)}
    </span>
    {@render add()}
  </div>
  {#if shown.length === 0}
    <Empty text="No name, description or state matches the filter." />
  {:else}
    <div class="list grow">
      <LongList label={kind.title} items={shown} key={({ file }: Item) => file}>
        {#snippet children(item: Item)}
          <EntryRow
            {kind}
            {item}
            ontest={() => (testing = item)}
            ondelete={() => (deleting = item)}
          />
        {/snippet}
      </LongList>
    </div>
  {/if}
{/if}

{#if testing}
  <TestDialog {kind} item={testing} onclose={() => (testing = undefined)} />
{:else if deleting}
  {const file = $derived(fileNameOf(deleting))}
  <Confirm
    title="Delete the {kind.noun} {deleting.name}?"
    consequence="This deletes {kind.unit}/{file}. Work in flight finishes. To keep the file, disable it instead."
    action="Delete"
    confirmed={() => remove(file)}
    onclose={() => (deleting = undefined)}
  />
{/if}

<style>
  .bar input[type='search'] {
    width: 220px;
    min-height: 28px;
    padding-block: 0;
  }
  .list {
    min-height: 0;
  }
</style>
