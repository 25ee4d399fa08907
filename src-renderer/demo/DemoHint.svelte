<script lang="ts">
  import type { SessionView } from '../../src-main/api/views.ts';
  import Notice from '../ui/Notice.svelte';

  let { session }: { session: SessionView } = $props();

  const DEMO_NAMESPACE = 'demo';
  const hold = $derived(session.held[0]);
</script>

{#if session.namespace === DEMO_NAMESPACE && hold}
  <Notice>
    {#if hold.needsApproval}
      This scripted agent needs your consent for this call. Read it, then allow or deny it.
    {:else}
      This scripted agent is held before it acts. Press <strong>Step</strong> to let one call run.
    {/if}
  </Notice>
{/if}
