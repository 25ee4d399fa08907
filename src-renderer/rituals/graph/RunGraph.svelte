<script lang="ts">
  import type { StepRecord } from '../../../src-main/api/rituals.ts';
  import { sessions } from '../../data/fleet.ts';
  import Problem from '../../ui/Problem.svelte';
  import { layOut, NODE_WIDTH } from './layout.ts';
  import StepNode from './StepNode.svelte';
  import { viewOf } from './steps.ts';

  let { steps }: { steps: readonly StepRecord[] } = $props();

  const views = $derived(steps.map((step) => viewOf(step, sessions.value?.items ?? [])));
  const { nodes, edges, width, height } = $derived(layOut(views));
  const done = $derived(new Set(views.filter((v) => v.state === 'completed').map(({ id }) => id)));
  /** A step that never started has no session to say why. */
  const notes = $derived(
    new Set(
      steps.flatMap(({ id, attempts }) =>
        attempts.flatMap(({ note }) => (note ? `Step ${id}: ${note}` : [])),
      ),
    ),
  );
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (what scrolls must take the keyboard) -->
<div class="scroller stack" role="group" aria-label="Graph" tabindex="0">
  <div class="graph" style:width="{width}px" style:height="{height}px">
    <svg {width} {height} aria-hidden="true">
      {#each edges as { from, to, path } (`${from} ${to}`)}
        <path d={path} class={{ met: done.has(from) }} />
      {/each}
    </svg>
    <ol aria-label="Steps">
      {#each nodes as { node, x, y } (node.id)}
        <li
          aria-label={node.id}
          style:translate="{x}px {y}px"
          style:width="{NODE_WIDTH}px"
          style:height="{node.height}px"
        >
          <StepNode step={node} />
        </li>
      {/each}
    </ol>
  </div>
  <Problem error={[...notes].join('\n')} />
</div>

<style>
  .scroller {
    min-height: 0;
    padding: 4px var(--gutter) 16px;
    overflow: auto;
  }
  .graph {
    position: relative;
    flex: none;
  }
  svg {
    overflow: visible;
    fill: none;
    stroke: var(--line-strong);
    stroke-width: 1.5;
    stroke-dasharray: 3 4;
  }
  .met {
    stroke: color-mix(in srgb, var(--muted), var(--line-strong));
    stroke-dasharray: none;
  }
  li {
    position: absolute;
    top: 0;
    left: 0;
    list-style: none;
  }
</style>
