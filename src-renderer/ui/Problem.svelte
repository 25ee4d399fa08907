<script lang="ts">
  import Notice from './Notice.svelte';

  let { error }: { error: string | undefined } = $props();
</script>

{#if error}
  <Notice bad><p>{error}</p></Notice>
{/if}

<style>
  p {
    white-space: pre-wrap;
  }
</style>
