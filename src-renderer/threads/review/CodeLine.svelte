<script lang="ts">
  import { revealHidden } from '../../sessions/calls/faithful.ts';
  import type { Colours } from './colours.ts';
  import type { Line } from './lines.ts';

  interface Props {
    line: Line;
    /** The columns of line numbers. */
    numbers: readonly (number | undefined)[];
    pieces?: Colours[number];
    oncomment: () => void;
  }

  let { line, numbers, pieces, oncomment }: Props = $props();

  const SIGNS = { added: '+', removed: '−', same: '' };
</script>

<div class={['line', line.kind]}>
  <button
    class="muted numeric"
    aria-label="Comment on {line.side === 'before' ? 'removed ' : ''}line {line.line}"
    title="Comment on this line"
    onclick={oncomment}
  >
    {#each numbers as number, column (column)}<span data-number={number}></span>{/each}
  </button>
  <span class="sign muted">{SIGNS[line.kind]}</span>
  <code>
    {#each pieces ?? [{ content: line.quote }] as { content, color }, index (index)}
      <span style:color>{revealHidden(content)}</span>
    {/each}
  </code>
  {#if line.unended}<span class="note muted">no line end</span>{/if}
</div>

<style>
  .line {
    display: flex;
    min-width: 0;
    font: 12px/24px var(--mono);
  }
  .added {
    background: var(--good-wash);
  }
  .removed {
    background: var(--bad-wash);
  }
  button {
    display: flex;
    padding: 0 6px 0 0;
    border: 0;
    background: none;
    cursor: pointer;
  }
  button span {
    min-width: 5ch;
    text-align: right;
  }
  /* Drawn, so that copied code has no numbers in it. */
  button span::before {
    content: attr(data-number);
  }
  .line:hover button {
    background: var(--selected);
    color: var(--text);
  }
  .line button:hover {
    background: var(--accent);
    color: var(--on-accent);
  }
  .sign {
    flex: 0 0 3ch;
    text-align: center;
    user-select: none;
  }
  code {
    flex: 1;
    min-width: 0;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
    tab-size: 4;
  }
  .note {
    padding-inline: 8px;
    font-size: 11px;
    user-select: none;
  }
</style>
