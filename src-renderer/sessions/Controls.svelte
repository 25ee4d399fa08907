<script lang="ts">
  import Pause from '@lucide/svelte/icons/pause';
  import Play from '@lucide/svelte/icons/play';
  import RedoDot from '@lucide/svelte/icons/redo-dot';
  import ArrowDownToDot from '@lucide/svelte/icons/arrow-down-to-dot';
  import Square from '@lucide/svelte/icons/square';
  import StepForward from '@lucide/svelte/icons/step-forward';
  import { untrack, type Component } from 'svelte';
  import type { CommandId } from '../../src-main/api/commands.ts';
  import type { SessionView } from '../../src-main/api/views.ts';
  import { commands } from '../commands/commands.svelte.ts';
  import { api } from '../data/api.ts';
  import { Attempt } from '../data/attempt.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Problem from '../ui/Problem.svelte';
  import { counted } from '../ui/words.ts';
  import { startsAChild } from './calls/wording.ts';
  import type { Family } from './family.ts';

  interface Control {
    readonly label: string;
    readonly icon: Component;
    readonly command: CommandId;
    readonly enabled: boolean;
    readonly send: () => Promise<unknown>;
    readonly title?: string;
    readonly primary?: boolean;
  }

  let { session, family }: { session: SessionView; family: Family } = $props();

  const sending = new Attempt();
  let scope = $state<'tree' | 'session'>('tree');

  const { id } = $derived(session);
  const open = $derived(family.sessions.filter(({ live, ending }) => live && !ending));
  const affected = $derived(scope === 'tree' ? open : [session]);
  const target = $derived({ id: affected[0]?.id ?? id, scope });
  // Only a call that is on screen can be stepped, so that none runs unseen.
  const next = $derived(session.pauseRequested ? session.held[0] : undefined);
  const canStep = $derived(next?.needsApproval === false);
  const delegates = $derived(next !== undefined && startsAChild(next.call));

  const pausing: Control[] = $derived([
    {
      label: 'Pause',
      icon: Pause,
      command: 'pause',
      enabled: affected.some(({ pauseRequested }) => !pauseRequested),
      send: () => api.sessions.pause(target),
    },
    {
      label: 'Resume',
      icon: Play,
      command: 'resume',
      enabled: affected.some(({ pauseRequested }) => pauseRequested),
      send: () => api.sessions.resume(target),
    },
  ]);
  // F10 keeps the child paused, so that tapping it never sets an agent free.
  const step: Control = $derived({
    label: delegates ? 'Step into' : 'Step',
    title: delegates ? 'The new agent starts paused' : undefined,
    icon: delegates ? ArrowDownToDot : StepForward,
    command: 'step',
    enabled: canStep,
    primary: canStep,
    send: () => api.sessions.step({ id }),
  });
  const stepOver: Control = $derived({
    label: 'Step over',
    title: 'The new agent runs freely, and this one stays paused',
    icon: RedoDot,
    command: 'stepOver',
    enabled: canStep && delegates,
    send: () => api.sessions.step({ id, over: true }),
  });
  const cancel: Control = $derived({
    label: family.liveBelow === 0 ? 'Cancel' : session.parent ? 'Cancel subtree' : 'Cancel tree',
    title:
      family.liveBelow === 0
        ? undefined
        : `Ends this session and the ${counted(family.liveBelow, 'agent')} below it`,
    icon: Square,
    command: 'cancel',
    enabled: true,
    send: () => api.sessions.cancel({ id }),
  });

  const controls = $derived([...pausing, step, stepOver, cancel]);
  for (const command of untrack(() => controls.map((control) => control.command))) {
    const control = $derived(controls.find((one) => one.command === command));
    commands.offer(
      command,
      () => control && sending.run(control.send),
      () => control?.enabled === true && !session.ending,
    );
  }
</script>

{#snippet button({ label, command, enabled, send, primary, ...rest }: Control)}
  <Button
    variant={primary ? 'primary' : 'plain'}
    disabled={!enabled || session.ending !== undefined}
    onclick={() => sending.run(send)}
    shortcut={commands.keysOf(command)?.aria}
    {...rest}
  >
    {label}
  </Button>
{/snippet}

<Problem error={sending.error} />
<div class="controls row" role="group" aria-label="Controls">
  {@render button(step)}
  {#if delegates}{@render button(stepOver)}{/if}
  {#each pausing as control (control.label)}{@render button(control)}{/each}
  {#if open.length > 1 || delegates || scope === 'session'}
    <select aria-label="Pause and Resume act on" bind:value={scope}>
      <option value="tree">Whole tree</option>
      <option value="session">This session</option>
    </select>
  {/if}
  {@render button(cancel)}
</div>

<style>
  .controls {
    flex: none;
    flex-wrap: wrap;
    gap: 6px;
  }
  .controls > :global(:last-child) {
    margin-left: auto;
  }
  @container (width < 520px) {
    .controls :global(svg) {
      display: none;
    }
  }
  select {
    width: auto;
    min-height: 28px;
    padding: 0 2px;
    border-color: transparent;
    background: var(--canvas);
    color: var(--muted);
  }
</style>
