<script lang="ts">
  import type { Trial } from '../data/api.ts';
  import Notice from '../ui/Notice.svelte';
  import Problem from '../ui/Problem.svelte';
  import Tag from '../ui/Tag.svelte';
  import { GATE_WORDS } from '../ui/words.ts';

  /** Absent while the test runs. */
  let { trial }: { trial?: Trial } = $props();
</script>

{#if trial?.ok === false}
  <Problem error={trial.cause} />
{:else}
  <Notice>
    {#if trial}
      <p>
        <strong>It started and opened a session.</strong>
        Version {trial.version ?? 'unknown'}. The gate stops {GATE_WORDS[trial.gate]}.
        {trial.gateNote}
      </p>
      <p>Who pays: {trial.payer ?? 'unknown'}</p>
      {#if trial.capabilities.length > 0}
        <p class="tags row">
          {#each trial.capabilities as text (text)}<Tag {text} />{/each}
        </p>
      {/if}
    {:else}
      Starting it. No prompt is sent, so this costs nothing.
    {/if}
  </Notice>
{/if}

<style>
  .tags {
    flex-wrap: wrap;
    gap: 4px;
    margin-block: 4px 2px;
  }
</style>
