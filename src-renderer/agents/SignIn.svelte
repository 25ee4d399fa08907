<script lang="ts">
  import SquareTerminal from '@lucide/svelte/icons/square-terminal';
  import { api, type AgentItem, type Finding, type PresetItem } from '../data/api.ts';
  import { Attempt } from '../data/attempt.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Copyable from '../ui/Copyable.svelte';
  import Form from '../ui/Form.svelte';
  import Modal from '../ui/Modal.svelte';
  import Notice from '../ui/Notice.svelte';
  import Problem from '../ui/Problem.svelte';
  import InstallProgress from './InstallProgress.svelte';
  import KeyField from './KeyField.svelte';
  import { hasKey } from './presets.ts';

  interface Props {
    preset: PresetItem;
    finding: Finding;
    agent?: AgentItem;
    look: () => void;
    onclose: () => void;
  }

  let { preset, finding, agent, look, onclose }: Props = $props();

  let apiKey = $state('');
  const acting = new Attempt();
  const name = $derived(preset.name);

  async function useKey(key: string | null): Promise<void> {
    await api.presets.setUp({ name, agent: agent?.name, apiKey: key });
    onclose();
  }
</script>

<Modal title="Sign in to {preset.title}" {onclose}>
  <div class="stack">
    {#if finding.signIn.command === undefined}
      <div class="row">
        <p class="grow">Its own sign-in needs the program, which is not on this machine yet.</p>
        <Button
          disabled={acting.pending}
          onclick={() => acting.run(() => api.presets.install({ name }).then(look))}
        >
          Install
        </Button>
      </div>
      <InstallProgress {preset} />
    {:else}
      <Copyable label="Its own sign-in" text={finding.signIn.command} />
      <div class="row">
        <p class="muted grow">{finding.signIn.advice}</p>
        <Button
          icon={SquareTerminal}
          disabled={acting.pending}
          onclick={() => acting.run(() => api.presets.signIn({ name }))}
        >
          Run in a terminal
        </Button>
      </div>
    {/if}
    {#if hasKey(agent, finding)}
      <div class="row">
        <p class="grow">This agent has an API key.</p>
        <Button onclick={() => acting.run(() => useKey(null))}>Stop using it</Button>
      </div>
    {/if}
    <Problem error={acting.error} />
    {#if finding.keyVariable === undefined}
      <div class="buttons row"><Button onclick={onclose}>Close</Button></div>
    {:else}
      <hr />
      <Form
        action={agent ? 'Store key' : 'Store key and add'}
        submit={() => useKey(apiKey)}
        oncancel={onclose}
      >
        <KeyField label="Or pay with an API key" bind:value={apiKey} required />
        {#if finding.login.outranksKey}
          <Notice>It will ignore a key until you choose API keys in its own settings.</Notice>
        {/if}
      </Form>
    {/if}
  </div>
</Modal>

<style>
  hr {
    border: 0;
    border-top: 1px solid var(--line);
    margin-block: 4px;
  }
</style>
