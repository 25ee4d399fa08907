<script lang="ts">
  import type { WindowHealth } from '../../../src-main/api/views.ts';
  import { dayAndTime, span } from '../../ui/words.ts';

  type Step = WindowHealth['series'][number];

  interface Props {
    title: string;
    health: WindowHealth;
    spanMs: number;
    /** The parts of a step's bar, from the bottom up. */
    bar: (step: Step) => Partial<Record<'accent' | 'bad' | 'faint', number>>;
    words: (step: Step) => string;
    scale: (peak: number) => string;
  }

  let { title, health, spanMs, bar, words, scale }: Props = $props();

  const HEIGHT = 40;
  /** The least that a part which is not zero shows. */
  const SLIVER = 1.5;

  const sum = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);
  const columns = $derived(
    Math.max(spanMs, ...health.series.map(({ at }) => at + health.stepMs - health.since)) /
      health.stepMs,
  );
  const peak = $derived(Math.max(0, ...health.series.map((step) => sum(Object.values(bar(step))))));

  function partsOf(step: Step): { tone: string; y: number; height: number }[] {
    let y = HEIGHT;
    return Object.entries(bar(step))
      .filter(([, value]) => value > 0)
      .map(([tone, value]) => {
        const height = Math.max(SLIVER, (value / peak) * HEIGHT);
        y -= height;
        return { tone, y, height };
      });
  }
</script>

<figure>
  <figcaption class="muted small truncate">
    {title}{peak > 0 ? ` · peak ${scale(peak)}` : ''}
  </figcaption>
  <svg viewBox="0 0 {columns} {HEIGHT}" preserveAspectRatio="none" role="img" aria-label={title}>
    {#each health.series as step (step.at)}
      {const x = $derived((step.at - health.since) / health.stepMs)}
      <g>
        <title>{dayAndTime.format(step.at)}: {words(step)}</title>
        <rect class="column" {x} width="1" height={HEIGHT} />
        {#each partsOf(step) as { tone, y, height } (tone)}
          <rect class={tone} x={x + 0.12} width="0.76" {y} {height} />
        {/each}
      </g>
    {/each}
  </svg>
  <p class="axis row muted numeric"><span class="grow">{span(spanMs)} ago</span>now</p>
</figure>

<style>
  figure {
    min-width: 0;
  }
  svg {
    display: block;
    width: 100%;
    height: 41px;
    margin-top: 4px;
    border-bottom: 1px solid var(--line-strong);
  }
  .axis {
    margin-top: 2px;
    font-size: 11px;
  }
  .column {
    fill: transparent;
  }
  g:hover .column {
    fill: var(--selected);
  }
  .accent {
    fill: var(--accent);
  }
  .bad {
    fill: var(--bad);
  }
  .faint {
    fill: var(--line-strong);
  }
</style>
