<script lang="ts">
  import ChevronFirst from '@lucide/svelte/icons/chevron-first';
  import ChevronLast from '@lucide/svelte/icons/chevron-last';
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import Button from '../../ui/Button.svelte';
  import { timeOfDay, duration } from '../../ui/words.ts';
  import { nameOf } from '../figures.ts';
  import type { ReplayStep } from './steps.ts';

  interface Props {
    steps: readonly ReplayStep[];
    step: ReplayStep;
    index: number;
    caption: string;
    onseek: (index: number) => void;
  }

  let { steps, step, index, caption, onseek }: Props = $props();

  const last = $derived(steps.length - 1);
  const moves = $derived([
    { name: 'First step', key: 'Home', icon: ChevronFirst, to: 0 },
    { name: 'Previous step', key: 'ArrowLeft', icon: ChevronLeft, to: Math.max(0, index - 1) },
    { name: 'Next step', key: 'ArrowRight', icon: ChevronRight, to: Math.min(last, index + 1) },
    { name: 'Last step', key: 'End', icon: ChevronLast, to: last },
  ]);

  function onkeydown(event: KeyboardEvent): void {
    const move = moves.find(({ key }) => key === event.key);
    const taken = event.target instanceof Element && event.target.closest('input, dialog');
    if (!move || taken || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    onseek(move.to);
  }
</script>

<svelte:window {onkeydown} />

<div class="transport row">
  <div class="moves row">
    {#each moves as { name, key, icon, to } (name)}
      <Button
        variant="quiet"
        {icon}
        title="{name} ({key.replace('Arrow', '')})"
        aria-label={name}
        aria-keyshortcuts={key}
        disabled={to === index}
        onclick={() => {
          onseek(to);
        }}
      />
    {/each}
  </div>
  <p class="grow truncate" role="status" aria-label="Step" title={caption}>
    <strong>{nameOf(step.delegation.to)}</strong>
    {caption}
  </p>
  <p class="legend row muted small" aria-hidden="true">
    <i class="turn"></i>Turn <i class="call"></i>Call <i class="hold"></i>Held
    <i class="failure"></i>Failed <i class="hand-off"></i>Hand-off
  </p>
  <span class="clock muted small numeric" title={timeOfDay.format(step.at)}>
    +{duration(step.at - (steps[0]?.at ?? step.at))} · {index + 1} of {steps.length}
  </span>
</div>

<style>
  .transport {
    padding: 0 var(--gutter) 6px 12px;
    border-bottom: 1px solid var(--line);
  }
  .moves {
    flex: none;
    gap: 0;
  }
  strong {
    margin-right: 4px;
  }
  .clock {
    min-width: 140px;
    text-align: right;
  }
  .legend {
    flex: none;
    gap: 5px;
  }
  i {
    width: 12px;
    height: 9px;
    margin-left: 7px;
    border-radius: 2px;
  }
  .turn {
    background: var(--line);
  }
  .call {
    height: 6px;
    background: var(--accent);
  }
  .hold {
    border: 1px dashed var(--text);
  }
  .failure {
    background: var(--bad);
  }
  .hand-off {
    width: 6px;
    height: 6px;
    border-radius: 50%;
    background: var(--text);
  }
  @media (width < 1100px) {
    .legend {
      display: none;
    }
  }
</style>
