<script lang="ts">
  import History from '@lucide/svelte/icons/history';
  import type { ChangeRecord } from '../../src-main/api/registry-views.ts';
  import { api } from '../data/api.ts';
  import { changes } from '../data/fleet.ts';
  import { Live } from '../data/live.svelte.ts';
  import Age from '../ui/Age.svelte';
  import Empty from '../ui/Empty.svelte';
  import LongList from '../ui/LongList.svelte';
  import Problem from '../ui/Problem.svelte';
  import Card from './Card.svelte';
  import { kinds } from './kinds.ts';

  const SHOWN_OF_ALL = 500;
  const SHOWN_OF_ONE = 8;

  /** With `only`, it is a card about one entry. */
  let { only }: { only?: { registry: string; name: string } } = $props();

  const recent = new Live(changes, 'registries', () =>
    api.registries.changes({ ...only, limit: only ? SHOWN_OF_ONE : SHOWN_OF_ALL }),
  );
  const items = $derived(recent.value?.items ?? []);

  function deedOf({ action, by }: ChangeRecord): string {
    if (action === 'held') return 'Held for consent';
    return `${by === 'operator' ? 'You' : 'A file edit'} ${action}`;
  }
</script>

<Problem error={recent.error} />
{#if only}
  {#if items.length > 0}
    <Card label="Recent changes">
      {#each items as change, index (index)}
        <div class="row small">
          <span class="grow truncate">
            {deedOf(change)} <span class="muted">{change.fields.join(', ')}</span>
          </span>
          <Age since={change.at} />
        </div>
      {/each}
    </Card>
  {/if}
{:else if items.length > 0}
  <div class="grow">
    <LongList label="Changes" {items} key={(change: ChangeRecord) => items.indexOf(change)}>
      {#snippet children(change: ChangeRecord)}
        {const noun = $derived(kinds.value?.find(({ unit }) => unit === change.registry)?.noun)}
        <div class="change row">
          <span class="truncate">
            {deedOf(change)}
            {noun ? `the ${noun}` : ''}
            <strong>{change.name}</strong>
          </span>
          <span class="grow muted small truncate">{change.fields.join(', ')}</span>
          <Age since={change.at} />
        </div>
      {/snippet}
    </LongList>
  </div>
{:else if recent.value}
  <Empty icon={History} text="Nothing has been changed yet." />
{/if}

<style>
  .change {
    height: 38px;
    padding-inline: var(--gutter);
    border-bottom: 1px solid var(--line);
  }
  div.grow {
    min-height: 0;
  }
</style>
