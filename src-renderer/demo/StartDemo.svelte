<script lang="ts">
  import { api } from '../data/api.ts';
  import { Attempt } from '../data/attempt.svelte.ts';
  import { goTo } from '../data/route.ts';
  import Button from '../ui/Button.svelte';
  import Problem from '../ui/Problem.svelte';

  const starting = new Attempt();

  async function start(): Promise<void> {
    await api.demo.start();
    // That screen opens the first live session as soon as there is one.
    goTo('sessions');
  }
</script>

<Button disabled={starting.pending} onclick={() => starting.run(start)}>Start the demo</Button>
<Problem error={starting.error} />
