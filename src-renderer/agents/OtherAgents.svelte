<script lang="ts">
  import EditLink from '../console/EditLink.svelte';
  import type { AgentItem } from '../data/api.ts';
  import { agents, status } from '../data/fleet.ts';
  import Glyph from '../ui/Glyph.svelte';
  import Shelf from '../ui/Shelf.svelte';
  import { alphabet } from '../ui/words.ts';
  import AddModel from './AddModel.svelte';

  let adding = $state(false);
  const others = $derived(
    (agents.value?.items ?? [])
      .filter(({ preset, model, command }) => !preset && (model ?? command))
      .sort((a, b) => alphabet.compare(a.name, b.name)),
  );
</script>

<Shelf
  title="Models and other agents"
  about="A model on Ollama, any OpenAI-compatible server or Anthropic's API."
  add="Add a model"
  onadd={() => (adding = true)}
  list={{ value: { items: others } }}
  key={({ file }: AgentItem) => file}
>
  {#snippet children({ file, name, model, command, enabled }: AgentItem)}
    <Glyph shape={enabled ? 'tick' : 'slash'} label={enabled ? 'Added' : 'Turned off'} />
    <strong>{name}</strong>
    <span class="grow muted truncate">
      {model ? `${model.id} at ${model.baseUrl ?? model.provider}` : command?.join(' ')}
    </span>
    <EditLink unit="agents" item={{ file, name }} />
  {/snippet}
  {#snippet footnote()}
    <p class="muted small">
      Add any other ACP agent in the Console, or put a YAML file with its <code>name</code> and
      <code>command</code>
      in
      <code>{status.value?.workspace}/agents</code>. It appears here when you save it.
    </p>
  {/snippet}
</Shelf>

{#if adding}<AddModel onclose={() => (adding = false)} />{/if}

<style>
  strong {
    white-space: nowrap;
  }

  code {
    overflow-wrap: anywhere;
  }
</style>
