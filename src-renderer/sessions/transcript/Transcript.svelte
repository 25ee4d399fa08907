<script lang="ts">
  import ArrowDown from '@lucide/svelte/icons/arrow-down';
  import { SvelteSet } from 'svelte/reactivity';
  import { Virtualizer } from 'virtua/svelte';
  import type { SessionView } from '../../../src-main/api/views.ts';
  import { api } from '../../data/api.ts';
  import { changes } from '../../data/fleet.ts';
  import { Live } from '../../data/live.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Problem from '../../ui/Problem.svelte';
  import { Follower } from './follower.svelte.ts';
  import { EMPTY_TRANSCRIPT, withEntries, type Row, type Transcript } from './rows.ts';
  import TranscriptRow from './TranscriptRow.svelte';

  let { session }: { session: SessionView } = $props();

  const id = $derived(session.id);
  const transcript = $derived(new Live<Transcript>(changes, `transcript:${id}`, readOn));
  const follower = new Follower();
  /** Kept here, because a row is destroyed when it scrolls out of view. */
  const expanded = new SvelteSet<number>();
  let viewport = $state<HTMLElement>();

  async function readOn(known = EMPTY_TRANSCRIPT): Promise<Transcript> {
    const { items, more } = await api.sessions.transcript({ id, after: known.after });
    const longer = withEntries(known, items);
    return more ? readOn(longer) : longer;
  }

  function toggle(seq: number): void {
    if (expanded.delete(seq)) return;
    expanded.add(seq);
    follower.release();
  }
</script>

<Problem error={transcript.error} />
<div class="transcript">
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (what scrolls must take the keyboard) -->
  <section aria-label="Transcript" tabindex="0" bind:this={viewport} {@attach follower.attach}>
    <div class="rows">
      <Virtualizer
        data={transcript.value?.rows ?? []}
        getKey={(row: Row) => row.seq}
        scrollRef={viewport}
      >
        {#snippet children({ seq, event }: Row)}
          <TranscriptRow
            {event}
            {session}
            expanded={expanded.has(seq)}
            ontoggle={() => {
              toggle(seq);
            }}
          />
        {/snippet}
      </Virtualizer>
    </div>
  </section>
  {#if follower.behind}
    <div class="latest"><Button icon={ArrowDown} onclick={follower.catchUp}>Latest</Button></div>
  {/if}
</div>

<style>
  .transcript {
    position: relative;
    flex: 1;
  }
  section {
    position: absolute;
    inset: 0;
    overflow: hidden auto;
    overflow-anchor: none;
  }
  .rows {
    padding: 8px var(--margin) 16px;
  }
  .latest {
    position: absolute;
    right: var(--gutter);
    bottom: 10px;
  }
</style>
