<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import { untrack } from 'svelte';
  import type { Topic } from '../../../src-main/api/views.ts';
  import { api } from '../../data/api.ts';
  import { Attempt } from '../../data/attempt.svelte.ts';
  import { changes } from '../../data/fleet.ts';
  import { hrefOf } from '../../data/route.ts';
  import { readablePrompt } from '../../rituals/inputs.ts';
  import Notice from '../../ui/Notice.svelte';
  import Problem from '../../ui/Problem.svelte';
  import Tag from '../../ui/Tag.svelte';
  import { dayAndTime } from '../../ui/words.ts';
  import Export from '../Export.svelte';
  import { captionOf, momentOf } from './moment.ts';
  import { MAX_REPLAYED_ENTRIES, Recording } from './recording.svelte.ts';
  import { isLive, stepsOf } from './steps.ts';
  import Timeline from './Timeline.svelte';
  import Transport from './Transport.svelte';
  import WorkTree from './WorkTree.svelte';
  import WorkView from './WorkView.svelte';

  /** Any delegation of the run. Fixed for the life of the component. */
  let { id }: { id: string } = $props();

  const MAX_TITLE_CHARS = 200;

  const recording = $derived(new Recording(id));
  const exporting = new Attempt();
  /** Absent at the last step, where the replay follows a live run. */
  let position = $state<number>();
  let picked = $state<string>();

  const run = $derived(recording.run);
  const root = $derived(run?.delegations[0]);
  const sessions = $derived(new Map(run?.sessions.map((one) => [one.id, one])));
  const live = $derived(run?.delegations.some(isLive) ?? true);
  const steps = $derived(run ? stepsOf(run) : []);
  const index = $derived(Math.min(position ?? Infinity, steps.length - 1));
  const step = $derived(steps[index]);
  /** One text, so that it changes only when a session joins or the run ends. */
  const watched = $derived(
    live ? ['lobby', ...sessions.keys().map((one) => `transcript:${one}`)].join() : '',
  );

  $effect(() => {
    const topics = watched.split(',').filter(Boolean) as Topic[];
    const stops = topics.map((topic) => changes.watch(topic, recording.readOn));
    untrack(recording.readOn);
    return () => {
      for (const stop of stops) stop();
    };
  });

  function onseek(to: number): void {
    position = to < steps.length - 1 ? to : undefined;
    picked = steps[to]?.delegation.id;
  }
</script>

<header class="bar row">
  <a class="row muted" href={hrefOf('history')}>History<ChevronRight /></a>
  <h1 class="truncate">
    {root?.prompt ? readablePrompt(root.to, root.prompt).slice(0, MAX_TITLE_CHARS) : 'Run'}
  </h1>
  {#if root}
    {#if live}<Tag text="Live" />{/if}
    <time class="muted small numeric">{dayAndTime.format(root.createdAt)}</time>
    {#each [['Markdown', 'markdown'], ['JSON', 'json']] as const as [name, format] (format)}
      <Export
        format={name}
        attempt={exporting}
        read={() => api.history.exportRun({ id, format })}
      />
    {/each}
  {/if}
</header>
<Problem error={recording.reading.error ?? exporting.error} />
{#if run && step}
  {const caption = $derived(captionOf(step, sessions.get(step.delegation.session ?? '')?.cwd))}
  {const { work, transcripts } = $derived(momentOf(run, steps, index))}
  {const shown = $derived(work.find((one) => one.id === (picked ?? id)) ?? work[0])}
  {#if run.more}
    <Notice>Replay shows the first {MAX_REPLAYED_ENTRIES.toLocaleString('en')} events.</Notice>
  {/if}
  <Timeline {steps} {index} {caption} {onseek} />
  <Transport {steps} {step} {index} {caption} {onseek} />
  {#if shown}
    <div class="moment">
      <WorkTree {work} selected={shown.id} onselect={(choice: string) => (picked = choice)} />
      {#key shown.id}
        <WorkView
          work={shown}
          session={sessions.get(shown.session ?? '')}
          transcript={transcripts.get(shown.session ?? '')}
        />
      {/key}
    </div>
  {/if}
{/if}

<style>
  a {
    flex: none;
    gap: 6px;
    font-weight: 500;
  }
  a:hover {
    color: var(--text);
  }
  time {
    margin-inline: auto 4px;
    padding-left: 16px;
  }
  .moment {
    display: grid;
    flex: 1;
    grid-template: 100% / clamp(200px, 22vw, 300px) minmax(0, 1fr);
    min-height: 0;
  }
</style>
