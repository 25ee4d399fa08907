<script lang="ts">
  import FileDiff from '@lucide/svelte/icons/file-diff';
  import MessagesSquare from '@lucide/svelte/icons/messages-square';
  import RotateCcw from '@lucide/svelte/icons/rotate-ccw';
  import type { RunPage } from '../../../src-main/api/views.ts';
  import { goTo } from '../../data/route.ts';
  import { pane } from '../../sessions/pane/panes.svelte.ts';
  import { Follower } from '../../sessions/transcript/follower.svelte.ts';
  import Rows from '../../sessions/transcript/Rows.svelte';
  import type { Transcript } from '../../sessions/transcript/rows.ts';
  import Button from '../../ui/Button.svelte';
  import { cost, nameOf, tokenCount } from '../figures.ts';
  import { outlineOf, type ReplayedWork } from './moment.ts';
  import RunAgain from './RunAgain.svelte';

  interface Props {
    work: ReplayedWork;
    session?: RunPage['sessions'][number];
    transcript?: Transcript;
  }

  let { work, session, transcript }: Props = $props();

  const follower = new Follower(() => true);
  let again = $state<ReplayedWork>();

  const { rows, held } = $derived(transcript ?? outlineOf(work));
  const teller = $derived({
    agent: nameOf(work.to),
    cwd: session?.cwd ?? '',
    live: !work.over,
    held: work.over ? [] : held,
  });
  const { tokens = null, costUsd = null } = $derived({ ...work.usage });

  function show(id: string, open: typeof pane.open): void {
    pane.open = open;
    goTo('sessions', id);
  }
</script>

<div class="work">
  <div class="heading row">
    <p class="grow truncate">
      <strong>{nameOf(work.to)}</strong>
      {#if work.over}
        <span class="muted small">Tokens {tokenCount(tokens)} · Cost {cost(costUsd)}</span>
      {/if}
    </p>
    {#if session}
      <Button
        variant="quiet"
        icon={MessagesSquare}
        aria-label="Open session"
        title="Open session"
        onclick={() => {
          show(session.id, undefined);
        }}
      >
        <span class="name">Open session</span>
      </Button>
      <Button
        variant="quiet"
        icon={FileDiff}
        aria-label="Review changes"
        title="Review changes"
        onclick={() => {
          show(session.id, 'Changes');
        }}
      >
        <span class="name">Review changes</span>
      </Button>
    {/if}
    <Button icon={RotateCcw} onclick={() => (again = work)}>Run again from here</Button>
  </div>
  <Rows {rows} session={teller} {follower} />
</div>

{#if again}<RunAgain
    work={again}
    folder={session?.cwd ?? again.terms?.parentThread?.folder ?? again.terms?.cwd}
    onclose={() => (again = undefined)}
  />{/if}

<style>
  .work {
    --margin: max(var(--gutter), (100cqw - 820px) / 2);
    display: flex;
    flex-direction: column;
    container-type: inline-size;
  }
  .heading {
    gap: 4px;
    padding: 8px 12px 4px var(--gutter);
  }
  strong {
    margin-right: 6px;
  }
  @container (width < 620px) {
    .name {
      display: none;
    }
  }
</style>
