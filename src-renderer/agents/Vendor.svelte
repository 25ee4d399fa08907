<script lang="ts">
  import EditLink from '../console/EditLink.svelte';
  import { api, type Finding, type PresetItem, type Trial } from '../data/api.ts';
  import { Attempt } from '../data/attempt.svelte.ts';
  import { agents } from '../data/fleet.ts';
  import Button from '../ui/Button.svelte';
  import Glyph from '../ui/Glyph.svelte';
  import Problem from '../ui/Problem.svelte';
  import Facts from './Facts.svelte';
  import InstallProgress from './InstallProgress.svelte';
  import SetUp from './SetUp.svelte';
  import SignIn from './SignIn.svelte';
  import TrialResult from './TrialResult.svelte';

  let { preset, finding, look }: { preset: PresetItem; finding?: Finding; look: () => void } =
    $props();

  let dialog = $state<'sign-in' | 'set-up'>();
  let trial = $state.raw<Trial>();
  const installing = new Attempt();
  const testing = new Attempt();

  const users = $derived(agents.value?.items.filter((item) => item.preset === preset.name) ?? []);
  const agent = $derived(users.find(({ name }) => name === preset.name) ?? users[0]);
  const standing = $derived(agent ? 'tick' : 'dashed');
  const runnable = $derived(preset.installed || agent?.command !== undefined);

  async function test(): Promise<void> {
    trial = undefined;
    trial = await api.presets.test({ name: preset.name, agent: agent?.name });
  }

  function onclose(): void {
    dialog = undefined;
    trial = undefined;
    look();
  }
</script>

<article class="stack" aria-label={preset.title}>
  <div class="head row">
    <div class="name row">
      <Glyph shape={trial?.ok === false ? 'cross' : standing} />
      <h3>{preset.title}</h3>
      {#if agent}
        <span class="muted truncate">added as {users.map(({ name }) => name).join(', ')}</span>
      {/if}
    </div>
    <div class="row">
      {#if agent}<EditLink unit="agents" item={agent} />{/if}
      {#if runnable}
        <Button disabled={testing.pending} onclick={() => testing.run(test)}>Test</Button>
      {:else}
        <Button
          disabled={installing.pending || preset.installing !== undefined}
          onclick={() =>
            installing.run(() => api.presets.install({ name: preset.name }).then(look))}
        >
          Install
        </Button>
      {/if}
      <Button disabled={!finding} onclick={() => (dialog = 'sign-in')}>Sign in</Button>
      {#if !agent}
        <Button
          variant={finding?.program ? 'primary' : 'plain'}
          disabled={!finding}
          onclick={() => (dialog = 'set-up')}
        >
          Add
        </Button>
      {:else if finding?.trust}
        <Button onclick={() => (dialog = 'set-up')}>Folder trust</Button>
      {/if}
    </div>
  </div>
  <Facts {preset} {finding} {agent} />
  {#if !dialog}<InstallProgress {preset} />{/if}
  <Problem error={(runnable ? undefined : installing.error) ?? testing.error} />
  {#if testing.pending || trial}<TrialResult {trial} />{/if}
</article>

{#if finding && dialog === 'sign-in'}
  <SignIn {preset} {finding} {agent} {look} {onclose} />
{:else if finding && dialog === 'set-up'}
  <SetUp {preset} {finding} {agent} {onclose} />
{/if}

<style>
  article {
    gap: 8px;
    padding: 10px 10px 12px 14px;
    border: 1px solid var(--line);
    border-radius: 8px;
  }
  .head {
    flex-wrap: wrap;
  }
  .name {
    flex: 1 1 120px;
  }
  h3 {
    white-space: nowrap;
  }
</style>
