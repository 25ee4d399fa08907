<script lang="ts">
  import type { Hold, SessionView } from '../../../src-main/api/views.ts';
  import Approval from './Approval.svelte';
  import CallDetail from './CallDetail.svelte';
  import { CALL_ICONS } from './icons.ts';

  let { hold, session }: { hold: Hold; session: SessionView } = $props();

  const Icon = $derived(CALL_ICONS[hold.call.kind]);
</script>

<section aria-label="Held call">
  <div class="heading row">
    <Icon />
    <h3 class="grow truncate" title={hold.call.title}>{hold.call.title}</h3>
    <span class="why small numeric">
      {hold.needsApproval ? 'Needs your approval' : 'Held before it runs'}
    </span>
  </div>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (what scrolls must take the keyboard) -->
  <div class="detail" role="group" aria-label="What it will do" tabindex="0">
    <CallDetail call={hold.call} cwd={session.cwd} />
  </div>
  {#if hold.needsApproval}<Approval id={hold.id} paused={session.pauseRequested} />{/if}
</section>

<style>
  section {
    display: flex;
    flex-direction: column;
    min-height: 88px;
    overflow: hidden;
    border: 1px solid var(--accent);
    border-radius: 8px;
    background: var(--accent-wash);
  }
  section:has(:global(button)) {
    min-height: 136px;
  }
  .heading {
    padding: 7px 12px;
  }
  .why {
    color: var(--accent);
    font-weight: 500;
  }
  .detail {
    flex: auto;
    overflow-y: auto;
    background: var(--canvas);
  }
</style>
