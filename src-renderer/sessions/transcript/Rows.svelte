<script lang="ts">
  import ArrowDown from '@lucide/svelte/icons/arrow-down';
  import { SvelteSet } from 'svelte/reactivity';
  import { Virtualizer } from 'virtua/svelte';
  import Button from '../../ui/Button.svelte';
  import type { Follower } from './follower.svelte.ts';
  import type { ShownEntry, Teller } from './rows.ts';
  import TranscriptRow from './TranscriptRow.svelte';

  interface Props {
    rows: readonly ShownEntry[];
    session: Teller;
    follower: Follower;
    /** Rows were last added or removed at the start. */
    shift?: boolean;
    onmove?: () => void;
  }

  let { rows, session, follower, shift, onmove }: Props = $props();

  /** Left to itself, the list would take every row to be as tall as the prompt. */
  const USUAL_ROW_PIXELS = 26;

  /** Kept here, because a row is destroyed when it scrolls out of view. */
  const expanded = new SvelteSet<number>();
  let viewport = $state<HTMLElement>();

  function toggle(seq: number): void {
    if (expanded.delete(seq)) return;
    expanded.add(seq);
    follower.release();
  }

  function catchUp(): void {
    follower.catchUp();
    onmove?.();
  }
</script>

<div class="transcript">
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (what scrolls must take the keyboard) -->
  <section aria-label="Transcript" tabindex="0" bind:this={viewport} {@attach follower.attach}>
    <div class="rows">
      <Virtualizer
        data={rows}
        getKey={(row: ShownEntry) => row.seq}
        scrollRef={viewport}
        itemSize={USUAL_ROW_PIXELS}
        {shift}
        onscroll={onmove}
      >
        {#snippet children({ seq, event }: ShownEntry)}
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
    <div class="latest"><Button icon={ArrowDown} onclick={catchUp}>Latest</Button></div>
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
