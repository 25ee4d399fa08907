<script lang="ts">
  import { status } from '../data/fleet.ts';
  import Notice from '../ui/Notice.svelte';
  import AgentKeys from './AgentKeys.svelte';
  import Secrets from './Secrets.svelte';

  const keychain = $derived(status.value?.keychain);
</script>

<header class="bar row"><h1>Keys</h1></header>
<div class="scroller">
  <div class="page stack">
    {#if keychain?.available === false}
      <Notice>
        <strong>There is no keychain.</strong>
        Keys and secrets are kept in memory and are lost when Flotilla quits.
        <p class="muted small">{keychain.reason}</p>
      </Notice>
    {/if}
    <AgentKeys />
    <Secrets />
  </div>
</div>

<style>
  .scroller {
    overflow-y: auto;
  }
  .page {
    gap: 32px;
    max-width: 800px;
    margin-inline: auto;
    padding: 28px var(--gutter);
  }
</style>
