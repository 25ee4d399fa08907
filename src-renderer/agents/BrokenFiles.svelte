<script lang="ts">
  import EditLink from '../console/EditLink.svelte';
  import { agents } from '../data/fleet.ts';
  import Notice from '../ui/Notice.svelte';
  import Problem from '../ui/Problem.svelte';
</script>

<Problem error={agents.error} />
{#each agents.value?.items ?? [] as { file, name, error } (file)}
  {#if error}
    <Notice bad>
      {error}
      <p class="muted small">{file}</p>
      {#snippet action()}<EditLink unit="agents" item={{ file, name }} />{/snippet}
    </Notice>
  {/if}
{/each}
