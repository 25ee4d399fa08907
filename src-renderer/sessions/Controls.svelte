<script lang="ts">
  import Pause from '@lucide/svelte/icons/pause';
  import Play from '@lucide/svelte/icons/play';
  import Square from '@lucide/svelte/icons/square';
  import StepForward from '@lucide/svelte/icons/step-forward';
  import type { SessionView } from '../../src-main/api/views.ts';
  import { api } from '../data/api.ts';
  import { Attempt } from '../data/attempt.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Problem from '../ui/Problem.svelte';

  let { session }: { session: SessionView } = $props();

  /** The keys are those of most debuggers. */
  const CONTROLS = [
    { name: 'pause', label: 'Pause', icon: Pause, shortcut: 'F6' },
    { name: 'step', label: 'Step', icon: StepForward, shortcut: 'F10' },
    { name: 'resume', label: 'Resume', icon: Play, shortcut: 'F5' },
    { name: 'cancel', label: 'Cancel', icon: Square, shortcut: 'Shift+F5' },
  ] as const;
  type Control = (typeof CONTROLS)[number]['name'];

  const sending = new Attempt();
  const applies: Record<Control, boolean> = $derived({
    pause: !session.pauseRequested,
    // Only a call that is on screen can be stepped, so that none runs unseen.
    step: session.held.some((hold) => !hold.needsApproval),
    resume: session.pauseRequested,
    cancel: true,
  });
  const enabled = (control: Control): boolean => applies[control] && !session.ending;

  function send(control: Control): Promise<void> {
    return sending.run(() => api.sessions[control]({ id: session.id }));
  }

  function onkeydown(event: KeyboardEvent): void {
    const pressed = event.shiftKey ? `Shift+${event.key}` : event.key;
    const control = CONTROLS.find(({ shortcut }) => shortcut === pressed);
    if (!control || document.querySelector(':modal')) return;
    event.preventDefault();
    if (!event.repeat && enabled(control.name)) void send(control.name);
  }
</script>

<svelte:window {onkeydown} />

<Problem error={sending.error} />
<div class="controls row" role="group" aria-label="Controls">
  {#each CONTROLS as { name, label, icon, shortcut } (name)}
    <Button
      variant={name === 'step' && enabled(name) ? 'primary' : 'plain'}
      {icon}
      {shortcut}
      disabled={!enabled(name)}
      onclick={() => send(name)}
    >
      {label}
    </Button>
  {/each}
</div>

<style>
  .controls {
    flex-wrap: wrap;
    gap: 6px;
  }
  .controls > :global(:last-child) {
    margin-left: auto;
  }
</style>
