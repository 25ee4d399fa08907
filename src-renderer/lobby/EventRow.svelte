<script lang="ts">
  import type { LobbyEvent } from '../../src-main/api/views.ts';
  import { hrefOf } from '../data/route.ts';
  import { readablePrompt } from '../rituals/inputs.ts';
  import Glyph from '../ui/Glyph.svelte';
  import { STATES, type Shape } from '../ui/states.ts';
  import { timeOfDay } from '../ui/words.ts';

  let { event }: { event: LobbyEvent } = $props();

  const TYPES: Record<LobbyEvent['type'], { label: string; shape: Shape }> = {
    joined: { label: 'Joined', shape: 'ring' },
    left: { label: 'Left', shape: 'slash' },
    started: { label: 'Started', shape: 'half' },
    ended: { label: 'Ended', shape: 'ring' },
    refused: { label: 'Refused', shape: 'cross' },
  };

  const { label, shape } = $derived(
    event.type === 'ended' && event.status ? STATES[event.status] : TYPES[event.type],
  );
  const detail = $derived(
    event.type === 'started' ? readablePrompt(event.to ?? '', event.detail ?? '') : event.detail,
  );
</script>

<svelte:element
  this={event.session ? 'a' : 'div'}
  class="event row small"
  href={event.session && hrefOf('sessions', event.session)}
  title={detail}
>
  <time class="muted numeric">{timeOfDay.format(event.at)}</time>
  <Glyph {shape} />
  <span class="type">{label}</span>
  <span class="truncate">
    {event.from}
    {#if event.to}→ {event.to}{/if}
    <span class="detail muted">{detail}</span>
  </span>
</svelte:element>

<style>
  .event {
    height: 26px;
    padding: 0 var(--gutter);
  }
  a:hover {
    background: var(--wash);
  }
  .type {
    flex: none;
    min-width: 64px;
    font-weight: 500;
  }
  .detail {
    margin-left: 6px;
  }
</style>
