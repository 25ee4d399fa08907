<script lang="ts">
  import { api, type AgentItem, type Finding, type PresetItem } from '../data/api.ts';
  import Form from '../ui/Form.svelte';
  import Modal from '../ui/Modal.svelte';
  import Notice from '../ui/Notice.svelte';
  import InstallProgress from './InstallProgress.svelte';
  import { ensureInstalled, trustsFolders } from './presets.ts';

  interface Props {
    preset: PresetItem;
    finding: Finding;
    agent?: AgentItem;
    onclose: () => void;
  }

  let { preset, finding, agent, onclose }: Props = $props();

  let chosen = $state<boolean>();
  const trustFolder = $derived(chosen ?? trustsFolders(agent, finding));
  const adding = $derived(preset.installed ? 'Add' : 'Install and add');

  async function submit(closed: AbortSignal): Promise<void> {
    if (!agent) await ensureInstalled(preset, closed);
    await api.presets.setUp({ name: preset.name, agent: agent?.name, trustFolder: chosen });
    onclose();
  }
</script>

<Modal title={agent ? `Folder trust for ${agent.name}` : `Add ${preset.title}`} {onclose}>
  <Form action={agent ? 'Save' : adding} {submit} oncancel={onclose}>
    {#if !agent}
      <p>
        This writes <code>agents/{preset.name}.yaml</code> in your workspace.
        {#if !preset.installed}
          Flotilla first downloads its own copy, of up to a few hundred megabytes.
        {/if}
      </p>
      <p><span class="muted">Who pays:</span> {finding.login.payer}</p>
    {/if}
    {#if finding.caution}
      <Notice>{finding.caution} Start it only in folders that you trust.</Notice>
    {/if}
    {#if finding.trust}
      <div class="trust">
        <label class="row">
          <input type="checkbox" bind:checked={() => trustFolder, (value) => (chosen = value)} />
          <strong>Trust the folders that it works in</strong>
        </label>
        <p class="muted">
          {finding.trust.allows} Choose this only if you trust every project that you will give it.
        </p>
        <p class="muted">{finding.trust.without}</p>
      </div>
    {/if}
    <InstallProgress {preset} />
  </Form>
</Modal>

<style>
  .trust {
    display: grid;
    gap: 6px;
    padding: 10px 12px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }
</style>
