<script lang="ts">
  import { agents } from '../data/fleet.ts';
  import Notice from '../ui/Notice.svelte';
  import Problem from '../ui/Problem.svelte';
</script>

<Problem error={agents.error} />
{#each agents.value?.items ?? [] as { file, error } (file)}
  {#if error}
    <Notice bad>
      {error}
      <p class="muted small">{file}</p>
    </Notice>
  {/if}
{/each}
