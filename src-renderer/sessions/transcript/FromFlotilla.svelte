<script lang="ts">
  import MessageSquare from '@lucide/svelte/icons/message-square';
  import Sailboat from '@lucide/svelte/icons/sailboat';
  import type { Told } from '../../../src-main/api/views.ts';
  import Glyph from '../../ui/Glyph.svelte';
  import { STATES } from '../../ui/states.ts';

  let { told, agent }: { told: readonly Told[]; agent: string } = $props();
</script>

<div class="told stack" role="note">
  <p class="row muted small"><Sailboat />Flotilla told {agent}</p>
  {#each told as { from, status, text }, index (index)}
    <div>
      {#if from}
        <p class="row">
          {#if status}<Glyph shape={STATES[status].shape} />{:else}<MessageSquare />{/if}
          <strong>{from}</strong>
          <span class="muted">{status ? STATES[status].label : 'Sent a message'}</span>
        </p>
      {/if}
      <p class="text">{text}</p>
    </div>
  {/each}
</div>

<style>
  .told {
    gap: 4px;
    padding: 8px 12px 10px;
    border: 1px solid var(--line);
    border-radius: 8px;
  }
  .text {
    padding-left: 22px;
    white-space: pre-wrap;
  }
</style>
