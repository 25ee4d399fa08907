<script lang="ts">
  import { status } from '../data/fleet.ts';
  import Notice from '../ui/Notice.svelte';
  import Page from '../ui/Page.svelte';
  import AgentKeys from './AgentKeys.svelte';
  import Secrets from './Secrets.svelte';

  const keychain = $derived(status.value?.keychain);
</script>

<header class="bar row"><h1>Keys</h1></header>
<Page>
  {#if keychain?.available === false}
    <Notice>
      <strong>There is no keychain.</strong>
      Keys and secrets are kept in memory and are lost when Flotilla quits.
      <p class="muted small">{keychain.reason}</p>
    </Notice>
  {/if}
  <AgentKeys />
  <Secrets />
</Page>
