<script lang="ts">
  import type { Options } from '../../src-main/api/desktop.ts';
  import { api } from '../data/api.ts';
  import { Attempt } from '../data/attempt.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Modal from '../ui/Modal.svelte';
  import Problem from '../ui/Problem.svelte';
  import { commands } from './commands.svelte.ts';
  import KeysTaken from './KeysTaken.svelte';

  let { onclose }: { onclose: () => void } = $props();

  const CHOICES = [
    ['startAtLogin', 'Start at login', 'Schedules and channels run only while Flotilla does.'],
    [
      'stayAwake',
      'Stay awake during work',
      'The computer does not sleep by itself while agents work. The screen may still turn off.',
    ],
  ] as const;

  const saving = new Attempt();
  let options = $state<Options>({ startAtLogin: false, stayAwake: false });
  void saving.run(async () => (options = await api.desktop.options()));

  function save(name: keyof Options, on: boolean): void {
    options[name] = on;
    void saving.run(async () => {
      try {
        await api.desktop.changeOptions({ [name]: on });
      } finally {
        options = await api.desktop.options();
      }
    });
  }
</script>

<Modal title="Options" {onclose}>
  <div class="stack">
    {#each CHOICES as [name, label, hint] (name)}
      <label>
        <input type="checkbox" bind:checked={() => options[name], (on) => save(name, on)} />
        {label}
        <span class="muted small">{hint}</span>
      </label>
    {/each}
    <Problem error={saving.error} />
    {#if commands.pausesFromAnywhere}
      <p class="keys muted">{commands.keysOf('pauseAll')?.printed} pauses all, from any program.</p>
    {:else}
      <KeysTaken />
    {/if}
    <div class="buttons row"><Button onclick={onclose}>Done</Button></div>
  </div>
</Modal>

<style>
  label {
    display: grid;
    grid-template-columns: auto 1fr;
    align-items: center;
    gap: 0 8px;
    font-weight: 500;
  }
  span {
    grid-column: 2;
    font-weight: 400;
  }
  .keys {
    padding-top: 12px;
    border-top: 1px solid var(--line);
  }
</style>
