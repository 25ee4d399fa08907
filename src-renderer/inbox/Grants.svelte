<script lang="ts">
  import { api, type Grant } from '../data/api.ts';
  import { Attempt } from '../data/attempt.svelte.ts';
  import { grants } from '../data/fleet.ts';
  import { revealHidden } from '../sessions/calls/faithful.ts';
  import Button from '../ui/Button.svelte';
  import Problem from '../ui/Problem.svelte';
  import Shelf from '../ui/Shelf.svelte';

  const revoking = new Attempt();
</script>

<Shelf
  title="Always allowed"
  about="These calls pass without asking. A pause or a breakpoint still holds them."
  list={grants}
  key={({ id }: Grant) => id}
>
  {#snippet children({ id, agent, covers }: Grant)}
    <strong class="numeric">{agent}</strong>
    <pre class="grow">{revealHidden(covers)}</pre>
    <Button
      variant="quiet"
      aria-label="Revoke {covers}"
      onclick={() => revoking.run(() => api.grants.remove({ id }))}
    >
      Revoke
    </Button>
  {/snippet}
</Shelf>
<Problem error={revoking.error} />

<style>
  pre {
    padding-block: 8px;
  }
</style>
