<script lang="ts">
  import UnfoldVertical from '@lucide/svelte/icons/unfold-vertical';
  import type { ThreadChanges } from '../../data/api.ts';
  import { counted } from '../../ui/words.ts';
  import CodeLine from './CodeLine.svelte';
  import type { Colourist, Colours } from './colours.ts';
  import Comment from './Comment.svelte';
  import type { Drafts } from './drafts.svelte.ts';
  import { rowsOf, type Line } from './lines.ts';

  interface Props {
    file: ThreadChanges['files'][number];
    sideBySide: boolean;
    drafts: Drafts;
    colourist: Colourist;
  }

  let { file, sideBySide, drafts, colourist }: Props = $props();

  const ROWS_AT_A_TIME = 500;

  let whole = $state(false);
  let limit = $state(ROWS_AT_A_TIME);

  // Each reading brings new objects; equal strings spare the work below.
  const { path, before, after } = $derived(file);
  const twoSided = $derived(before !== undefined && after !== undefined);
  const split = $derived(sideBySide && twoSided);
  const rows = $derived(rowsOf({ before, after }, { split, whole }));
  const colours = $derived({ before: coloursOf(before), after: coloursOf(after) });

  /** Empty until the answer comes, so that the text is never kept waiting. */
  function coloursOf(text = ''): () => Colours {
    let found = $state.raw<Colours>([]);
    void colourist.colour({ path, text }).then((answer) => (found = answer));
    return () => found;
  }

  function numbersOf({ was, side, line }: Line, column: number): (number | undefined)[] {
    if (!twoSided) return [line];
    const both = [was, side === 'after' ? line : undefined];
    return split ? [both[column]] : both;
  }
</script>

{#snippet more(label: string, onclick: () => void)}
  <button class="more row muted small" {onclick}><UnfoldVertical />{label}</button>
{/snippet}

<div class={['diff', { split }]}>
  {#each rows.slice(0, limit) as row, index (index)}
    {#if typeof row === 'number'}
      {@render more(counted(row, 'unchanged line'), () => (whole = true))}
    {:else}
      {#each row as line, column (column)}
        {#if line}
          <CodeLine
            {line}
            numbers={numbersOf(line, column)}
            pieces={colours[line.side]()[line.line - 1]}
            oncomment={() => drafts.begin(path, line)}
          />
        {:else}
          <div class="absent"></div>
        {/if}
      {/each}
      {#each new Set(row) as line (line)}
        {const comment = $derived(line && drafts.on(path, line))}
        {#if comment}<div class="comment"><Comment {comment} {drafts} /></div>{/if}
      {/each}
    {/if}
  {/each}
  {#if rows.length > limit}
    {@render more(counted(rows.length - limit, 'more line'), () => (limit += ROWS_AT_A_TIME))}
  {/if}
</div>

<style>
  .diff {
    --code-foreground: var(--text);
    --code-token-comment: var(--muted);
    --code-token-punctuation: var(--muted);
    --code-token-keyword: light-dark(#9b2393, #e59bf0);
    --code-token-function: light-dark(#2152c9, #8fb4ff);
    --code-token-constant: light-dark(#96490a, #f2b877);
    --code-token-string: light-dark(#0b6a6a, #7fd6c8);
    --code-token-string-expression: var(--code-token-string);
    --code-token-link: var(--code-token-function);
    display: grid;
    grid-template-columns: minmax(0, 1fr);
  }
  .split {
    grid-template-columns: repeat(2, minmax(0, 1fr));
    column-gap: 1px;
    background: linear-gradient(var(--line), var(--line)) center / 1px 100% no-repeat;
  }
  .absent {
    background: var(--wash);
  }
  .more,
  .comment {
    grid-column: 1 / -1;
  }
  .more {
    height: 26px;
    padding: 0 12px;
    border: 0;
    background: var(--accent-wash);
    cursor: pointer;
  }
  .comment {
    padding: 8px 12px;
    border-block: 1px solid var(--line);
    background: var(--chrome);
  }
</style>
