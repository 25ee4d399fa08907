<script lang="ts">
  import type { Mode } from '../../../src-main/api/views.ts';
  import { api, type AgentEntry } from '../../data/api.ts';
  import { goTo } from '../../data/route.ts';
  import Field from '../../ui/Field.svelte';
  import Form from '../../ui/Form.svelte';
  import { submitOnEnter } from '../../ui/submit-on-enter.ts';
  import InstallProgress from './InstallProgress.svelte';
  import { ensureInstalled, presetNamed } from './presets.ts';

  let { agents, onclose }: { agents: readonly AgentEntry[]; onclose: () => void } = $props();

  const idOf = ({ namespace = 'local', name }: AgentEntry): string => `${namespace}/${name}`;

  let picked = $state<string>();
  let prompt = $state('');
  let folder = $state('');
  let mode = $state<Mode>('session');
  let paused = $state(false);

  const ids = $derived(agents.map(idOf));
  const id = $derived(picked ?? ids[0] ?? '');
  const agent = $derived(agents[ids.indexOf(id)]);
  const preset = $derived(presetNamed(agent?.preset));
  /** An agent that names its own program needs no download. */
  const download = $derived(agent?.command ? undefined : preset);

  async function submit(closed: AbortSignal): Promise<void> {
    await ensureInstalled(download, closed);
    const cwd = folder.trim() || undefined;
    const session = await api.sessions.start({ agent: id, prompt, cwd, mode, paused });
    goTo('sessions', session.id);
    onclose();
  }
</script>

<Form
  action={download?.installed === false ? 'Install and start' : 'Start'}
  {submit}
  oncancel={onclose}
>
  <Field label="Agent" hint={preset?.payer ? `Payer: ${preset.payer}` : agent?.description}>
    {#snippet children(control)}
      <select {...control} bind:value={() => id, (choice) => (picked = choice)}>
        {#each ids as option (option)}<option>{option}</option>{/each}
      </select>
    {/snippet}
  </Field>
  <Field label="Prompt">
    {#snippet children(control)}
      <!-- svelte-ignore a11y_autofocus (it is in a dialog) -->
      <textarea {...control} bind:value={prompt} required autofocus onkeydown={submitOnEnter}
      ></textarea>
    {/snippet}
  </Field>
  <div class="pair">
    <Field label="Folder">
      {#snippet children(control)}
        <input
          {...control}
          bind:value={folder}
          placeholder={agent?.cwd ?? 'A new scratch folder'}
          spellcheck="false"
        />
      {/snippet}
    </Field>
    <Field label="Mode">
      {#snippet children(control)}
        <select {...control} bind:value={mode}>
          <option value="session">Session: takes follow-ups</option>
          <option value="run">Run: ends after one turn</option>
        </select>
      {/snippet}
    </Field>
  </div>
  <label class="row">
    <input type="checkbox" bind:checked={paused} />
    Start paused <span class="muted">Holds its first call.</span>
  </label>
  <InstallProgress preset={download} />
</Form>

<style>
  textarea {
    min-height: 88px;
  }
  .pair {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    gap: 12px;
  }
</style>
