<script lang="ts">
  import CalendarClock from '@lucide/svelte/icons/calendar-clock';
  import Webhook from '@lucide/svelte/icons/webhook';
  import Workflow from '@lucide/svelte/icons/workflow';
  import type { Ritual } from '../../../src-main/api/wiring.ts';
  import { sessions } from '../../data/fleet.ts';
  import { currentRoute } from '../../data/route.ts';
  import Glyph from '../../ui/Glyph.svelte';
  import { STATES } from '../../ui/states.ts';
  import { aboutOf } from '../about.ts';
  import { observedState } from '../graph/steps.ts';
  import { historyHref, idOf, NOUNS } from '../places.ts';
  import Node from './Node.svelte';

  let { ritual }: { ritual: Ritual } = $props();

  const ICONS = { schedules: CalendarClock, channels: Webhook, workflows: Workflow };
  const STANDING = {
    live: undefined,
    waiting: 'Needs consent',
    denied: 'Edit denied',
    disabled: 'Disabled',
    unapproved: 'Needs approval',
    invalid: 'Broken file',
  };
  const { unit, name, state, consent, problem, run } = $derived(ritual);
  const last = $derived(run && STATES[observedState(run, sessions.value?.items ?? [])]);
  const tone = $derived(state === 'live' ? 'plain' : 'off');
</script>

<Node
  icon={ICONS[unit]}
  {name}
  about={STANDING[consent ?? state] ?? problem ?? aboutOf(ritual) ?? NOUNS[unit]}
  tone={problem && !consent ? 'faulty' : tone}
  href={historyHref(ritual)}
  current={currentRoute().id === idOf(ritual)}
>
  {#if last}<Glyph shape={last.shape} label="Last run: {last.label}" />{/if}
</Node>
