<script lang="ts">
  import { onMount } from 'svelte';
  import type { SessionView } from '../../../src-main/api/views.ts';
  import { Attempt } from '../../data/attempt.svelte.ts';
  import { changes } from '../../data/fleet.ts';
  import { oneAtATime } from '../../data/one-at-a-time.ts';
  import Problem from '../../ui/Problem.svelte';
  import { Follower } from './follower.svelte.ts';
  import { Reader } from './reader.svelte.ts';
  import Rows from './Rows.svelte';

  /** Its id is fixed for the life of the component. */
  let { session }: { session: SessionView } = $props();

  const id = $derived(session.id);
  const reader = $derived(new Reader(id));
  const follower = new Follower(() => !reader.hasLater);
  const reading = new Attempt();
  const read = oneAtATime(() =>
    reading.run(async () => {
      await reader.read(follower.place);
      // The rows are measured by the next frame, and may prove too few to scroll.
      requestAnimationFrame(fill);
    }),
  );

  function fill(): void {
    if (reader.lacks(follower.place)) read();
  }

  onMount(() => {
    read();
    return changes.watch(`transcript:${id}`, read);
  });
</script>

<Problem error={reading.error} />
<Rows rows={reader.rows} {session} {follower} shift={reader.shifted} onmove={fill} />
