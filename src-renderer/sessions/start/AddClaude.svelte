<script lang="ts">
  import { api } from '../../data/api.ts';
  import { status } from '../../data/fleet.ts';
  import Form from '../../ui/Form.svelte';
  import InstallProgress from './InstallProgress.svelte';
  import { ensureInstalled, presetNamed } from './presets.ts';

  let { onclose }: { onclose: () => void } = $props();

  const PRESET = 'claude';
  const preset = $derived(presetNamed(PRESET));

  async function submit(closed: AbortSignal): Promise<void> {
    await ensureInstalled(preset, closed);
    await api.agents.create({ name: PRESET, preset: PRESET });
  }
</script>

<Form action="Add Claude" {submit} oncancel={onclose}>
  <p>
    A session needs an agent.
    {#if preset?.installed === false}
      Adding Claude downloads version {preset.version} of its adapter.
    {/if}
  </p>
  {#if preset?.payer}<p><span class="muted">Payer:</span> {preset.payer}</p>{/if}
  <p class="muted">
    For any other ACP agent, put a YAML file with its <code>name</code> and <code>command</code> in
    <code>{status.value?.workspace}/agents</code>. It appears here when you save it.
  </p>
  <InstallProgress {preset} />
</Form>

<style>
  code {
    overflow-wrap: anywhere;
  }
</style>
