<script lang="ts">
  import type { Shape } from './states.ts';

  /** Without a `label` it is decoration, beside words that say the same. */
  let { shape, label }: { shape: Shape; label?: string } = $props();

  const MARKS: Partial<Record<Shape, string>> = {
    half: 'M7 4.25a2.75 2.75 0 0 1 0 5.5z',
    bars: 'M5.5 5v4M8.5 5v4',
    alert: 'M7 4v3.4M7 9.9v.1',
    tick: 'm4.6 7.2 1.7 1.7 3.1-3.5',
    cross: 'm5 5 4 4M9 5 5 9',
    slash: 'm4.8 9.2 4.4-4.4',
  };
</script>

<svg class={shape} viewBox="0 0 14 14" role="img" aria-label={label} aria-hidden={!label}>
  <circle cx="7" cy="7" r="6" pathLength="32" />
  <path d={MARKS[shape]} />
</svg>

<style>
  svg {
    width: 14px;
    height: 14px;
    color: var(--muted);
    fill: none;
    stroke: currentColor;
    stroke-width: 1.4;
    stroke-linecap: round;
    stroke-linejoin: round;
  }
  .dashed circle {
    stroke-dasharray: 1 3;
  }
  .half,
  .bars,
  .alert {
    color: var(--accent);
  }
  .half path,
  .alert circle {
    fill: currentColor;
  }
  .alert path {
    stroke: var(--canvas);
  }
  .tick {
    color: var(--good);
  }
  .cross {
    color: var(--bad);
  }
</style>
