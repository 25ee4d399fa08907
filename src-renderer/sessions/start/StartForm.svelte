<script lang="ts">
  import type { Mode, RosterRow } from '../../../src-main/api/views.ts';
  import InstallProgress from '../../agents/InstallProgress.svelte';
  import { ensureInstalled, presetNamed } from '../../agents/presets.ts';
  import { api, type AgentItem } from '../../data/api.ts';
  import { goTo, hrefOf } from '../../data/route.ts';
  import Field from '../../ui/Field.svelte';
  import Form from '../../ui/Form.svelte';
  import WorkFields from './WorkFields.svelte';

  interface Props {
    agents: readonly AgentItem[];
    guests: readonly RosterRow[];
    onclose: () => void;
  }

  let { agents, guests, onclose }: Props = $props();

  const idOf = ({ namespace = 'local', name }: AgentItem): string => `${namespace}/${name}`;

  let picked = $state<string>();
  let prompt = $state('');
  let folder = $state('');
  let thread = $state<'auto' | 'new'>('auto');
  let mode = $state<Mode>('session');
  let paused = $state(false);

  const ids = $derived([...agents.map(idOf), ...guests.map(({ id }) => id)]);
  const id = $derived(picked ?? ids[0] ?? '');
  const agent = $derived(agents.find((entry) => idOf(entry) === id));
  const guest = $derived(guests.find((row) => row.id === id));
  const preset = $derived(presetNamed(agent?.preset));
  /** An agent that names its own program needs no download. */
  const download = $derived(agent?.command ? undefined : preset);

  async function submit(closed: AbortSignal): Promise<void> {
    const session = await (agent ? startHere(closed) : startElsewhere());
    // Work that waits for room has no session yet, and the Lobby shows it.
    if (session === undefined) goTo('lobby');
    else goTo('sessions', session);
    onclose();
  }

  async function startHere(closed: AbortSignal): Promise<string> {
    await ensureInstalled(download, closed);
    const cwd = folder.trim() || undefined;
    return (await api.sessions.start({ agent: id, prompt, cwd, thread, mode, paused })).id;
  }

  async function startElsewhere(): Promise<string | undefined> {
    return (await api.delegations.create({ target: { name: id }, prompt, paused })).session;
  }
</script>

<Form
  action={download?.installed === false ? 'Install and start' : 'Start'}
  {submit}
  oncancel={onclose}
>
  <WorkFields
    agents={new Set(ids)}
    bind:agent={() => id, (choice) => (picked = choice)}
    hint={preset?.payer ? `Payer: ${preset.payer}` : (agent ?? guest)?.description}
    bind:prompt
  />
  {#if agent}
    <Field label="Folder">
      {#snippet children(control)}
        <input
          {...control}
          bind:value={folder}
          placeholder={agent.cwd ??
            (thread === 'new' ? 'A git repository' : 'A new scratch folder')}
          required={thread === 'new' && agent.cwd === undefined}
          spellcheck="false"
        />
      {/snippet}
    </Field>
    <div class="halves">
      <Field label="Thread" hint={thread === 'new' ? 'Its own branch, to merge later.' : undefined}>
        {#snippet children(control)}
          <select {...control} bind:value={thread}>
            <option value="auto">The folder itself</option>
            <option value="new">A new worktree</option>
          </select>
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
  {:else}
    <p class="muted">It runs elsewhere, in a folder of its own, and takes no follow-ups.</p>
  {/if}
  <div class="row">
    <label class="row grow">
      <input type="checkbox" bind:checked={paused} />
      Start paused <span class="muted">Holds its first call.</span>
    </label>
    <a href={hrefOf('agents')}>Add an agent</a>
  </div>
  <InstallProgress preset={download} />
</Form>

<style>
  a {
    color: var(--accent);
  }
</style>
