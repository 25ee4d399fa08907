<script lang="ts">
  import type { SessionView } from '../../src-main/api/views.ts';
  import Notice from '../ui/Notice.svelte';

  let { session }: { session: SessionView } = $props();

  const DEMO_NAMESPACE = 'demo';
</script>

{#if session.namespace === DEMO_NAMESPACE && session.held.length > 0}
  <Notice>
    This scripted agent is held before it acts. Press <strong>Step</strong> to let one call run.
  </Notice>
{/if}
