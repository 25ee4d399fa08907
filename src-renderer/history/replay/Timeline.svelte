<script lang="ts">
  import { nameOf } from '../figures.ts';
  import { lanesOf } from './lanes.ts';
  import type { ReplayStep } from './steps.ts';

  interface Props {
    steps: readonly ReplayStep[];
    index: number;
    /** The step in words. */
    caption: string;
    onseek: (index: number) => void;
  }

  let { steps, index, caption, onseek }: Props = $props();

  const LANE = 26;
  const HEIGHTS = { turn: 18, call: 8, hold: 14, failure: 14 };

  const { lanes, handOffs } = $derived(lanesOf(steps));
  const last = $derived(steps.length - 1);
  const acting = $derived(steps[index]?.delegation.to);
  const across = (step: number): string => `${(100 * step) / steps.length}%`;
  const middle = (lane: number): number => (lane + 0.5) * LANE;

  function reveal(lane: Element): void {
    lane.scrollIntoView({ block: 'nearest' });
  }
</script>

<div class="timeline" style:--lane="{LANE}px">
  <ul aria-label="Lanes">
    {#each lanes as { agent } (agent)}
      <li
        class={['small truncate', { muted: agent !== acting }]}
        title={agent}
        {@attach agent === acting && reveal}
      >
        {nameOf(agent)}
      </li>
    {/each}
  </ul>
  <div class="track" style:--steps={steps.length} style:--at={across(index + 0.5)}>
    <svg height={lanes.length * LANE} aria-hidden="true">
      {#each lanes as { agent, marks }, lane (agent)}
        <line class="rule" x2="100%" y1={middle(lane)} y2={middle(lane)} />
        {#each marks as { kind, from, to }, key (key)}
          {const inset = $derived(kind === 'turn' ? 0 : 0.15)}
          <rect
            class={kind}
            x={across(from + inset)}
            width={across(Math.max(to - from + 1 - 2 * inset, steps.length / 400))}
            y={middle(lane) - HEIGHTS[kind] / 2}
            height={HEIGHTS[kind]}
            rx="3"
          />
        {/each}
      {/each}
      {#each handOffs as { step, from, to } (step)}
        {const x = $derived(across(step + 0.5))}
        <line class="hand-off" x1={x} x2={x} y1={middle(from)} y2={middle(to)} />
        <circle cx={x} cy={middle(to)} r="3" />
      {/each}
    </svg>
    <div class="future"></div>
    <input
      type="range"
      aria-label="Moment"
      aria-valuetext="Step {index + 1} of {steps.length}: {caption}"
      max={last}
      value={index}
      oninput={({ currentTarget }) => {
        onseek(currentTarget.valueAsNumber);
      }}
    />
  </div>
</div>

<style>
  .timeline {
    display: grid;
    flex: none;
    grid-template-columns: fit-content(140px) minmax(0, 1fr);
    gap: 14px;
    max-height: 30vh;
    margin-bottom: 4px;
    padding: 10px var(--gutter) 6px;
    scroll-padding: 10px;
    overflow: hidden auto;
  }
  ul {
    min-width: 0;
    padding: 0;
    font-weight: 500;
    list-style: none;
  }
  li {
    line-height: var(--lane);
  }
  .track {
    position: relative;
    align-self: start;
    border-radius: 4px;
  }
  svg {
    display: block;
    width: 100%;
  }
  .rule {
    stroke: var(--line);
  }
  .turn {
    fill: var(--line);
  }
  .call {
    fill: var(--accent);
  }
  .failure {
    fill: var(--bad);
  }
  .hand-off {
    stroke: var(--text);
  }
  circle {
    fill: var(--text);
  }
  .hold {
    fill: none;
    stroke: var(--text);
    stroke-dasharray: 3 2;
  }
  .future {
    position: absolute;
    inset: -3px 0 -3px var(--at);
    border-left: 2px solid var(--accent);
    background: color-mix(in srgb, var(--canvas) 55%, transparent);
  }
  .future::before {
    position: absolute;
    top: -4px;
    left: -5px;
    width: 8px;
    height: 8px;
    border-radius: 50%;
    background: var(--accent);
    content: '';
  }
  /* Unseen, it takes the mouse and the keys for the whole track. */
  input[type='range'] {
    position: absolute;
    inset: 0 calc(50% / var(--steps));
    width: calc(100% - 100% / var(--steps));
    height: 100%;
    min-height: 0;
    padding: 0;
    opacity: 0;
    cursor: ew-resize;
    appearance: none;
  }
  input::-webkit-slider-thumb {
    width: 1px;
    appearance: none;
  }
  .track:has(:focus-visible) {
    outline: 2px solid var(--accent);
    outline-offset: 3px;
  }
</style>
