<script lang="ts">
  import type { SchedulePreview } from '../../src-main/api/rituals.ts';
  import { api } from '../data/api.ts';
  import { messageOf } from '../data/failure.ts';

  let { schedule, timezone }: { schedule: string; timezone?: string } = $props();

  /** The last answer stays until the next arrives, so that the form does not jump. */
  let shown = $state.raw<{ words: string; times?: string[] }>();

  function worded({ words, next }: SchedulePreview, timeZone?: string): typeof shown {
    const format = new Intl.DateTimeFormat(undefined, {
      weekday: 'short',
      year: 'numeric',
      month: 'short',
      day: 'numeric',
      hour: '2-digit',
      minute: '2-digit',
      second: next.some((at) => at % 60_000 !== 0) ? '2-digit' : undefined,
      hourCycle: 'h23',
      timeZoneName: 'short',
      timeZone,
    });
    return { words, times: next.map((at) => format.format(at)) };
  }

  $effect(() => {
    const zone = timezone === '' ? undefined : timezone;
    let current = true;
    void api.rituals
      .previewSchedule({ schedule, timezone: zone })
      .then((preview) => worded(preview, zone))
      .catch((error: unknown) => ({ words: messageOf(error) }))
      .then((answer) => {
        if (current) shown = answer;
      });
    return () => (current = false);
  });
</script>

<div class="preview" role="status" aria-label="When it runs">
  {#if shown?.times}
    <strong>{shown.words}</strong>
    <ol class="muted small numeric" aria-label="Next runs">
      {#each shown.times as time, index (index)}<li>{time}</li>{:else}<li>
          It has no run to come.
        </li>{/each}
    </ol>
  {:else}
    <span class="muted">{shown?.words.replace(/^schedule: (Cron\w*: )?/, 'Not a rule yet: ')}</span>
  {/if}
</div>

<style>
  .preview {
    padding: 8px 12px;
    border-radius: var(--radius);
    background: var(--wash);
  }
  ol {
    padding: 2px 0 0;
    list-style: none;
  }
</style>
