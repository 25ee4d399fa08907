<script lang="ts">
  import CalendarClock from '@lucide/svelte/icons/calendar-clock';
  import Webhook from '@lucide/svelte/icons/webhook';
  import Workflow from '@lucide/svelte/icons/workflow';
  import type { Ritual } from '../../../src-main/api/wiring.ts';
  import { currentRoute } from '../../data/route.ts';
  import Glyph from '../../ui/Glyph.svelte';
  import { STATES } from '../../ui/states.ts';
  import { historyHref, idOf, NOUNS } from '../places.ts';
  import Node from './Node.svelte';

  let { ritual }: { ritual: Ritual } = $props();

  const ICONS = { schedules: CalendarClock, channels: Webhook, workflows: Workflow };
  const STANDING = {
    live: undefined,
    disabled: 'Turned off',
    unapproved: 'Not approved yet',
    invalid: 'Its file has a fault',
  };
  const { unit, name, state, problem, about, lastStatus } = $derived(ritual);
  const last = $derived(lastStatus && STATES[lastStatus]);
  const tone = $derived(state === 'live' ? 'plain' : 'off');
</script>

<Node
  icon={ICONS[unit]}
  {name}
  about={STANDING[state] ?? problem ?? about ?? NOUNS[unit]}
  tone={problem ? 'faulty' : tone}
  href={historyHref(ritual)}
  current={currentRoute().id === idOf(ritual)}
>
  {#if last}<Glyph shape={last.shape} label="Last run: {last.label}" />{/if}
</Node>
