<script lang="ts">
  import { now } from './clock.ts';
  import { calendarDay, span, timeOfDay } from './words.ts';

  let { since }: { since: number } = $props();
</script>

<time class="muted small numeric" title="{calendarDay.format(since)} {timeOfDay.format(since)}">
  {span(now() - since)}
</time>
