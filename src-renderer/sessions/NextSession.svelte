<script lang="ts">
  import { sessions } from '../data/fleet.ts';
  import { goTo } from '../data/route.ts';
  import Button from '../ui/Button.svelte';
  import Notice from '../ui/Notice.svelte';
  import { mostUrgent, needsYou } from './attention.ts';

  const next = $derived(mostUrgent(sessions.value?.items ?? []));
</script>

{#if next && needsYou(next)}
  <Notice>
    This session has ended, and <strong>{next.agent}</strong> needs you.
    {#snippet action()}
      <Button
        variant="primary"
        onclick={() => {
          goTo('sessions', next.id);
        }}
      >
        Go to {next.agent}
      </Button>
    {/snippet}
  </Notice>
{/if}
