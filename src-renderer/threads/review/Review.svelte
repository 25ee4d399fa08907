<script lang="ts">
  import ArrowLeft from '@lucide/svelte/icons/arrow-left';
  import Columns2 from '@lucide/svelte/icons/columns-2';
  import GitBranch from '@lucide/svelte/icons/git-branch';
  import RefreshCw from '@lucide/svelte/icons/refresh-cw';
  import Send from '@lucide/svelte/icons/send';
  import { onDestroy, untrack } from 'svelte';
  import { SvelteMap } from 'svelte/reactivity';
  import { api } from '../../data/api.ts';
  import { Attempt } from '../../data/attempt.svelte.ts';
  import { goTo } from '../../data/route.ts';
  import Button from '../../ui/Button.svelte';
  import Empty from '../../ui/Empty.svelte';
  import Problem from '../../ui/Problem.svelte';
  import { counted } from '../../ui/words.ts';
  import FileHeading from '../FileHeading.svelte';
  import Standing from '../Standing.svelte';
  import { ThreadWork } from '../thread-work.svelte.ts';
  import { Colourist } from './colours.ts';
  import { Drafts } from './drafts.svelte.ts';
  import Edits from './Edits.svelte';
  import FileDiff from './FileDiff.svelte';
  import FileList from './FileList.svelte';
  import SendComments from './SendComments.svelte';
  import Verdict from './Verdict.svelte';

  /** Fixed for the life of the component. */
  let { id }: { id: string } = $props();

  /** More diffs than these are made only when asked for. */
  const OPEN_AT_FIRST = 12;
  const LAYOUT = 'side by side';

  const work = untrack(() => new ThreadWork(id));
  const drafts = untrack(() => new Drafts(id));
  const colourist = new Colourist();
  onDestroy(() => colourist[Symbol.dispose]());

  const toggled = new SvelteMap<string, boolean>();
  const tracing = new Attempt();
  let edits = $state.raw<Awaited<ReturnType<typeof api.threads.edits>>>();
  let list = $state<HTMLElement>();
  let sending = $state(false);
  let sideBySide = $state(localStorage.getItem(LAYOUT) === 'true');

  const comments = $derived(drafts.written.length);

  $effect(() => localStorage.setItem(LAYOUT, String(sideBySide)));
  $effect(() => {
    if (work.changes) void tracing.run(async () => (edits = await api.threads.edits({ id })));
  });

  function leave(): void {
    goTo('sessions', edits?.author?.session ?? 'worktrees');
  }

  function reveal(path: string, index: number): void {
    toggled.set(path, true);
    requestAnimationFrame(() => list?.children[index]?.scrollIntoView());
  }
</script>

<section aria-label="Review">
  <header class="bar row">
    <Button variant="quiet" icon={ArrowLeft} aria-label="Back to the session" onclick={leave} />
    <h1>Review</h1>
    <code class="muted truncate">{work.own?.branch}</code>
    <span class="grow"></span>
    {#if work.changes && !work.removed}
      <span class="muted small numeric">{counted(work.changes.fileCount, 'file')}</span>
      <Button
        variant="quiet"
        icon={Columns2}
        aria-pressed={sideBySide}
        onclick={() => (sideBySide = !sideBySide)}
      >
        Side by side
      </Button>
      <Button variant="quiet" icon={RefreshCw} aria-label="Refresh" onclick={work.refresh} />
    {/if}
  </header>
  {#if work.removed || (work.reading.error && !work.changes)}
    <Empty
      icon={GitBranch}
      text={work.outcome ?? work.reading.error ?? 'This worktree has been removed.'}
    >
      <Button onclick={leave}>Back to Sessions</Button>
    </Empty>
  {:else if work.changes}
    {const { files, fileCount } = $derived(work.changes)}
    <div class={['body', { sideBySide }]}>
      {#if files.length > 1}<FileList {files} {drafts} onpick={reveal} />{/if}
      {#if fileCount === 0}
        <Empty icon={GitBranch} text="No file has changed." />
      {:else}
        <ul class="grow" aria-label="Changed files" bind:this={list}>
          {#each files as file, index (file.path)}
            {const open = $derived(toggled.get(file.path) ?? index < OPEN_AT_FIRST)}
            <li>
              <FileHeading {file} {open} ontoggle={() => toggled.set(file.path, !open)} />
              {#if open}
                {#if edits?.items.length}
                  <Edits edits={edits.items.filter(({ paths }) => paths.includes(file.path))} />
                {/if}
                <FileDiff {file} {sideBySide} {drafts} {colourist} />
              {/if}
            </li>
          {/each}
          {#if fileCount > files.length}
            <li class="rest muted">And {counted(fileCount - files.length, 'more file')}.</li>
          {/if}
        </ul>
      {/if}
    </div>
    <footer class="stack">
      <Problem error={tracing.error} />
      <Standing {work} />
      <div class="actions row">
        {#if comments > 0}
          <Button variant="primary" icon={Send} onclick={() => (sending = true)}>
            Send {counted(comments, 'comment')}…
          </Button>
        {:else if fileCount > 0}
          <p class="muted small truncate">Click a line number to comment.</p>
        {/if}
        <span class="grow"></span>
        {#if work.own}<Verdict {work} hasComments={comments > 0} />{/if}
      </div>
    </footer>
  {/if}
</section>

{#if sending}
  <SendComments
    thread={id}
    agent={edits?.author?.agent}
    {drafts}
    onclose={() => (sending = false)}
  />
{/if}

<style>
  section {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    container-type: inline-size;
  }
  header {
    padding-left: 10px;
  }
  .body {
    display: flex;
    flex: 1;
    min-height: 0;
  }
  /* The code gets the room first. */
  @container (width < 900px) {
    .body > :global(nav) {
      display: none;
    }
  }
  @container (width < 1280px) {
    .sideBySide > :global(nav) {
      display: none;
    }
  }
  ul {
    padding: 0 var(--gutter) var(--gutter);
    overflow-y: auto;
    list-style: none;
  }
  li {
    margin-top: 12px;
    overflow: clip;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }
  .rest {
    padding: 6px 12px;
  }
  footer {
    gap: 8px;
    max-height: 45%;
    padding: 10px var(--gutter) 12px;
    overflow-y: auto;
    border-top: 1px solid var(--line);
    overflow-wrap: anywhere;
  }
  .actions {
    gap: 6px;
  }
</style>
