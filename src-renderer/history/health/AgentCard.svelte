<script lang="ts">
  import type { AgentHealth, HealthFigures, HealthWindow } from '../../../src-main/api/views.ts';
  import { hrefOf } from '../../data/route.ts';
  import StateIcon from '../../ui/StateIcon.svelte';
  import { counted, dayAndTime, duration } from '../../ui/words.ts';
  import { cost, nameOf, percentage, PERIODS, tokenCount } from '../figures.ts';
  import { setFilter } from '../runs/filter.svelte.ts';
  import Chart from './Chart.svelte';

  let { item, period }: { item: AgentHealth; period: HealthWindow } = $props();

  const NONE = '–';
  const SPENDING = [
    { title: 'Cost', figure: 'costUsd', words: cost },
    { title: 'Tokens', figure: 'tokens', words: tokenCount },
  ] as const;
  const time = (ms: number | null): string => (ms === null ? NONE : duration(ms));

  const health = $derived(item[period]);
  const spanMs = $derived(PERIODS[period].ms);
  const failures = $derived(item.failures.filter(({ at }) => at >= health.since));
  const partlyCosted = $derived(health.costUsd !== null && health.costed < health.ended);
  const spending = $derived(SPENDING.find(({ figure }) => health[figure] !== null));
  const figures = $derived({
    Success: health.successRate === null ? NONE : percentage(health.successRate),
    Median: time(health.medianMs),
    '95th pct.': time(health.p95Ms),
    Tokens: tokenCount(health.tokens),
    [partlyCosted ? 'Cost, at least' : 'Cost']: cost(health.costUsd),
  });
</script>

<section class="stack" aria-label={item.agent}>
  <div class="row">
    <h2 class="grow truncate" title={item.agent}>{nameOf(item.agent)}</h2>
    <a
      class="all small numeric"
      href={hrefOf('history')}
      onclick={() => {
        setFilter({ agent: item.agent, period });
      }}
    >
      {counted(health.ended, 'run')}{health.failed > 0 ? `, ${health.failed} failed` : ''}
    </a>
  </div>
  <dl>
    {#each Object.entries(figures) as [name, value] (name)}
      <div>
        <dt class="muted small numeric">{name}</dt>
        <dd class={['numeric', { muted: !/\d/.test(value) }]}>{value}</dd>
      </div>
    {/each}
  </dl>
  <div class="charts">
    <Chart
      title="Runs"
      {health}
      {spanMs}
      bar={({ ended, completed, failed }: HealthFigures) => ({
        accent: completed,
        faint: ended - completed - failed,
        bad: failed,
      })}
      words={({ ended, failed }: HealthFigures) => `${counted(ended, 'run')}, ${failed} failed`}
      scale={String}
    />
    <Chart
      title="Time"
      {health}
      {spanMs}
      bar={({ medianMs, p95Ms }: HealthFigures) => ({
        accent: medianMs ?? 0,
        faint: (p95Ms ?? 0) - (medianMs ?? 0),
      })}
      words={({ medianMs, p95Ms }: HealthFigures) =>
        `median ${time(medianMs)}, 95th percentile ${time(p95Ms)}`}
      scale={duration}
    />
    {#if spending}
      {const { title, figure, words } = $derived(spending)}
      <Chart
        {title}
        {health}
        {spanMs}
        bar={(step: HealthFigures) => ({ accent: step[figure] ?? 0 })}
        words={(step: HealthFigures) => words(step[figure])}
        scale={words}
      />
    {/if}
  </div>
  {#if failures.length > 0}
    <ul aria-label="Recent failures">
      {#each failures as { id, at, status, cause } (id)}
        <li>
          <a class="failure row small" href={hrefOf('history', id)} title={cause}>
            <StateIcon state={status} />
            <span class="grow truncate">{cause}</span>
            <time class="muted numeric">{dayAndTime.format(at)}</time>
          </a>
        </li>
      {/each}
    </ul>
  {/if}
</section>

<style>
  section {
    padding: 12px 16px 14px;
    border: 1px solid var(--line);
    border-radius: 8px;
  }
  .all {
    color: var(--accent);
  }
  .all:hover {
    text-decoration: underline;
  }
  dl {
    display: grid;
    grid-template-columns: repeat(5, 1fr);
    gap: 8px;
  }
  dd {
    font-size: 15px;
  }
  dd:not(.muted) {
    font-weight: 600;
  }
  .charts {
    display: grid;
    grid-auto-columns: minmax(0, 1fr);
    grid-auto-flow: column;
    gap: 16px;
  }
  ul {
    max-height: 130px;
    margin: -2px -6px -6px;
    padding: 0;
    overflow-y: auto;
    list-style: none;
  }
  .failure {
    height: 26px;
    padding: 0 6px;
    border-radius: var(--radius);
  }
  .failure:hover {
    background: var(--wash);
  }
</style>
