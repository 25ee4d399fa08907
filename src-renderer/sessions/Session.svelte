<script lang="ts">
  import { api } from '../data/api.ts';
  import { changes, inbox, lobby, sessions } from '../data/fleet.ts';
  import { Live } from '../data/live.svelte.ts';
  import DemoHint from '../demo/DemoHint.svelte';
  import Question from '../inbox/Question.svelte';
  import { workflowNamed } from '../rituals/places.ts';
  import SessionRun from '../rituals/runs/SessionRun.svelte';
  import Empty from '../ui/Empty.svelte';
  import Problem from '../ui/Problem.svelte';
  import HeldCall from './calls/HeldCall.svelte';
  import Composer from './Composer.svelte';
  import Condition from './Condition.svelte';
  import Controls from './Controls.svelte';
  import { familyOf } from './family.ts';
  import NextSession from './NextSession.svelte';
  import Breakpoints from './pane/Breakpoints.svelte';
  import { pane } from './pane/panes.svelte.ts';
  import Tree from './pane/Tree.svelte';
  import TreeChanges from './pane/TreeChanges.svelte';
  import SessionHeader from './SessionHeader.svelte';
  import Transcript from './transcript/Transcript.svelte';

  /** Fixed for the life of the component. */
  let { id }: { id: string } = $props();

  const view = new Live(changes, 'sessions', () => api.sessions.get({ id }));
  // The list has only the latest of the sessions that have ended.
  const relatives = new Live(changes, 'threads', () => api.sessions.tree({ id }));
  const known = $derived([
    ...new Map(
      [
        ...(relatives.value?.items.filter(({ live }) => !live) ?? []),
        ...(sessions.value?.items ?? []),
      ].map((one) => [one.id, one]),
    ).values(),
  ]);
  const allQuestions = $derived(inbox.value?.items.filter((item) => item.kind !== 'call') ?? []);
</script>

{#if view.value}
  {const session = $derived(view.value)}
  {const workflow = $derived(workflowNamed(session.agent))}
  {const family = $derived(familyOf(session, known, lobby.value?.delegations ?? []))}
  {const questions = $derived(
    allQuestions.filter((question) =>
      // A limit is asked of the root, and holds the whole tree.
      question.kind === 'limit'
        ? family.sessions.some((member) => member.id === question.session)
        : question.session === id,
    ),
  )}
  <section class={['session', { split: pane.open }]} aria-label="Session">
    <SessionHeader {session} />
    <div class="body">
      <div class="story">
        {#if workflow}<SessionRun session={id} {workflow} />{/if}
        <Transcript {session} />
      </div>
      {#if pane.open}
        <section class={['pane', { wide: pane.open === 'Changes' }]} aria-label={pane.open}>
          {#if pane.open === 'Tree'}
            <Tree {family} selected={id} />
          {:else if pane.open === 'Changes'}
            <TreeChanges {session} {family} />
          {:else}
            <Breakpoints {session} />
          {/if}
        </section>
      {/if}
    </div>
    <div class="dock stack">
      <Problem error={view.error} />
      <Condition {session} />
      {#if session.live}
        <DemoHint {session} />
        {#if session.held.length + questions.length > 0}
          <div class={['holds stack', { many: session.held.length + questions.length > 1 }]}>
            {#each questions as question (question.id)}<Question {question} />{/each}
            {#each session.held as hold (hold.id)}<HeldCall {hold} {session} />{/each}
          </div>
        {/if}
        <Controls {session} {family} />
        {#if session.mode === 'session'}<Composer {session} />{/if}
      {:else}
        <NextSession />
      {/if}
    </div>
  </section>
{:else if view.error}
  <Empty text={view.error} />
{/if}

<style>
  .session {
    /* Centres a column of readable width. */
    --margin: max(var(--gutter), (100cqw - 820px) / 2);
    display: flex;
    flex-direction: column;
    container-type: inline-size;
  }
  .split {
    --margin: var(--gutter);
  }
  .body,
  .story {
    display: flex;
    flex: 1;
    min-width: 0;
    min-height: 0;
  }
  .story {
    flex-direction: column;
  }
  .pane {
    width: 280px;
    overflow-y: auto;
    border-left: 1px solid var(--line);
  }
  .wide {
    width: 55%;
  }
  /* With no room for both, the pane takes the transcript's place. */
  @container (width < 600px) {
    .split .story {
      display: none;
    }
    .pane {
      width: 100%;
      border: 0;
    }
  }
  .dock {
    gap: 8px;
    max-height: 72%;
    padding: 12px var(--margin);
    overflow-y: auto;
    border-top: 1px solid var(--line);
  }
  @media (height > 700px) {
    .split .dock {
      max-height: 55%;
    }
  }
  /* The held calls give way, so that the controls stay in view. */
  .holds {
    gap: 8px;
    min-height: 88px;
    overflow-y: auto;
  }
  .many > :global(*) {
    flex: none;
    max-height: 40vh;
  }
  .dock:not(:has(:global(*))) {
    display: none;
  }
</style>
