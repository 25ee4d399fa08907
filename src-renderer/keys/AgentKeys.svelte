<script lang="ts">
  import { api, type IssuedKey, type KeyEntry } from '../data/api.ts';
  import { keys } from '../data/fleet.ts';
  import Button from '../ui/Button.svelte';
  import Confirm from '../ui/Confirm.svelte';
  import Tag from '../ui/Tag.svelte';
  import { calendarDay } from '../ui/words.ts';
  import NewKey from './NewKey.svelte';
  import Shelf from '../ui/Shelf.svelte';
  import ShownOnce from './ShownOnce.svelte';

  let creating = $state(false);
  let rotating = $state.raw<KeyEntry>();
  let revoking = $state.raw<KeyEntry>();
  let issued = $state.raw<IssuedKey>();

  const idOf = ({ namespace, name }: KeyEntry): string => `${namespace}/${name}`;
</script>

<Shelf
  title="Agent keys"
  about="An agent that dials in proves who it is with its key."
  empty="No agent has a key yet."
  add="New key"
  onadd={() => (creating = true)}
  list={keys}
  key={(entry: KeyEntry) => `${entry.source} ${idOf(entry)}`}
>
  {#snippet children(entry: KeyEntry)}
    <span class="truncate">
      <span class="muted">{entry.namespace}/</span><strong>{entry.name}</strong>
    </span>
    <Tag text={entry.type} />
    <span class="grow"></span>
    {#if entry.source === 'cp.toml'}
      <span class="note muted small numeric">Set in cp.toml</span>
    {:else}
      {#if entry.createdAt}
        <span class="note muted small numeric">{calendarDay.format(entry.createdAt)}</span>
      {/if}
      <Button variant="quiet" aria-label="Rotate {idOf(entry)}" onclick={() => (rotating = entry)}>
        Rotate
      </Button>
      <Button variant="quiet" aria-label="Revoke {idOf(entry)}" onclick={() => (revoking = entry)}>
        Revoke
      </Button>
    {/if}
  {/snippet}
</Shelf>

{#if creating}
  <NewKey onissued={(key: IssuedKey) => (issued = key)} onclose={() => (creating = false)} />
{:else if rotating}
  {const { namespace, name } = $derived(rotating)}
  <Confirm
    title="Rotate the key of {idOf(rotating)}?"
    consequence="The old key stops working at once. The agent needs the new one to dial in."
    action="Rotate"
    confirmed={async () => (issued = await api.keys.rotate({ namespace, name }))}
    onclose={() => (rotating = undefined)}
  />
{:else if revoking}
  {const { namespace, name } = $derived(revoking)}
  <Confirm
    title="Revoke the key of {idOf(revoking)}?"
    consequence="Its connections close at once, and it cannot dial in again."
    action="Revoke"
    confirmed={() => api.keys.revoke({ namespace, name })}
    onclose={() => (revoking = undefined)}
  />
{:else if issued}
  <ShownOnce {issued} onclose={() => (issued = undefined)} />
{/if}

<style>
  .note {
    margin-right: 7px;
  }
</style>
