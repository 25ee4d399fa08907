<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import EditLink from '../console/EditLink.svelte';
  import { agents, status } from '../data/fleet.ts';
  import Button from '../ui/Button.svelte';
  import Glyph from '../ui/Glyph.svelte';
  import { alphabet } from '../ui/words.ts';
  import AddModel from './AddModel.svelte';

  let adding = $state(false);
  const others = $derived(
    (agents.value?.items ?? [])
      .filter(({ preset, model, command }) => !preset && (model ?? command))
      .sort((a, b) => alphabet.compare(a.name, b.name)),
  );
</script>

<section class="stack" aria-label="Models and other agents">
  <div class="row">
    <div class="grow">
      <h2>Models and other agents</h2>
      <p class="muted">A model on Ollama, any OpenAI-compatible server or Anthropic's API.</p>
    </div>
    <Button icon={Plus} onclick={() => (adding = true)}>Add a model</Button>
  </div>
  {#if others.length > 0}
    <ul>
      {#each others as { file, name, model, command, enabled } (file)}
        <li class="row">
          <Glyph shape={enabled ? 'tick' : 'slash'} label={enabled ? 'Added' : 'Turned off'} />
          <strong>{name}</strong>
          <span class="grow muted truncate">
            {model ? `${model.id} at ${model.baseUrl ?? model.provider}` : command?.join(' ')}
          </span>
          <EditLink unit="agents" item={{ file, name }} />
        </li>
      {/each}
    </ul>
  {/if}
  <p class="muted small">
    Add any other ACP agent in the Console, or put a YAML file with its <code>name</code> and
    <code>command</code>
    in
    <code>{status.value?.workspace}/agents</code>. It appears here when you save it.
  </p>
</section>

{#if adding}<AddModel onclose={() => (adding = false)} />{/if}

<style>
  ul {
    max-height: 50vh;
    padding: 0;
    overflow-y: auto;
    border: 1px solid var(--line);
    border-radius: 8px;
  }
  li {
    height: 42px;
    padding-inline: 14px 10px;
  }
  li + li {
    border-top: 1px solid var(--line);
  }
  strong {
    white-space: nowrap;
  }
  code {
    overflow-wrap: anywhere;
  }
</style>
