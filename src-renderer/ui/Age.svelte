<script lang="ts" module>
  import { createSubscriber } from 'svelte/reactivity';

  const TICK_MS = 1000;

  const followClock = createSubscriber((update) => {
    const timer = setInterval(update, TICK_MS);
    return () => {
      clearInterval(timer);
    };
  });

  function now(): number {
    followClock();
    return Date.now();
  }
</script>

<script lang="ts">
  import { calendarDay, span, timeOfDay } from './words.ts';

  let { since }: { since: number } = $props();
</script>

<time class="muted small numeric" title="{calendarDay.format(since)} {timeOfDay.format(since)}">
  {span(now() - since)}
</time>
