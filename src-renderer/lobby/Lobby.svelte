<script lang="ts">
  import type { DelegationRecord, LobbyEvent } from '../../src-main/api/views.ts';
  import { lobby } from '../data/fleet.ts';
  import { inTreeOrder, type Branch } from '../data/trees.ts';
  import DemoOffer from '../demo/DemoOffer.svelte';
  import Empty from '../ui/Empty.svelte';
  import LongList from '../ui/LongList.svelte';
  import Problem from '../ui/Problem.svelte';
  import DelegationRow from './DelegationRow.svelte';
  import EventRow from './EventRow.svelte';
  import Panel from './Panel.svelte';
  import Roster from './Roster.svelte';
</script>

<header class="bar row"><h1>Lobby</h1></header>
<Problem error={lobby.error} />
{#if lobby.value}
  {const { roster, delegations, liveCount, events } = $derived(lobby.value)}
  {#if roster.length === 0}<DemoOffer />{:else}<Roster {roster} />{/if}
  {#if roster.length > 0 || events.length > 0}
    <div class="activity">
      <Panel
        title="Live delegations"
        note={liveCount > delegations.length
          ? `oldest ${delegations.length} of ${liveCount}`
          : String(liveCount)}
      >
        {#if delegations.length === 0}
          <Empty text="No work is in flight." />
        {:else}
          <LongList
            label="Live delegations"
            items={inTreeOrder(delegations, ({ parentId }: DelegationRecord) => parentId)}
            key={(branch: Branch<DelegationRecord>) => branch.item.id}
          >
            {#snippet children(branch)}<DelegationRow {...branch} />{/snippet}
          </LongList>
        {/if}
      </Panel>
      <Panel title="Events">
        {#if events.length === 0}
          <Empty text="Nothing has happened yet." />
        {:else}
          <LongList label="Events" items={events} key={(event: LobbyEvent) => event.seq}>
            {#snippet children(event)}<EventRow {event} />{/snippet}
          </LongList>
        {/if}
      </Panel>
    </div>
  {/if}
{/if}

<style>
  .activity {
    display: grid;
    flex: 1;
    grid-template-columns: minmax(0, 2fr) minmax(0, 3fr);
    gap: 1px;
    min-height: 0;
    padding-top: 1px;
    background: var(--line);
  }
  @media (width < 1000px) {
    .activity {
      grid-template: 1fr 1fr / minmax(0, 1fr);
    }
  }
</style>
