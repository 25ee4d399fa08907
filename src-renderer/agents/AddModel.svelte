<script lang="ts">
  import { api } from '../data/api.ts';
  import { agents } from '../data/fleet.ts';
  import { referenceTo } from '../keys/reference.ts';
  import Field from '../ui/Field.svelte';
  import Form from '../ui/Form.svelte';
  import Modal from '../ui/Modal.svelte';
  import KeyField from './KeyField.svelte';

  let { onclose }: { onclose: () => void } = $props();

  const SERVERS = {
    Ollama: { provider: 'openai-compatible', url: 'http://127.0.0.1:11434/v1', key: 'none' },
    'OpenAI-compatible': { provider: 'openai-compatible', url: '', key: 'optional' },
    Anthropic: { provider: 'anthropic', url: 'https://api.anthropic.com', key: 'required' },
  } as const;

  let kind = $state<keyof typeof SERVERS>('Ollama');
  const server = $derived(SERVERS[kind]);
  let baseUrl: string = $derived(server.url);
  let id = $state('');
  let typedName = $state('');
  let key = $state('');
  let systemPrompt = $state('');

  const suggestedName = $derived(id.match(/[a-z\d][\w.]*/gi)?.join('-') ?? '');
  const name = $derived(typedName.trim() || suggestedName);

  async function submit(): Promise<void> {
    // Checked first, or the other agent's key would be replaced.
    if (agents.value?.items.some((agent) => agent.name === name)) {
      throw new Error(`There is an agent named ${name} already. Choose another name.`);
    }
    const secret = server.key === 'none' || key.trim() === '' ? undefined : `${name}-api-key`;
    if (secret) await api.secrets.set({ name: secret, value: key.trim() });
    const apiKey = secret && referenceTo(secret);
    const model = { provider: server.provider, id: id.trim(), baseUrl, apiKey };
    await api.agents.create({ name, model, systemPrompt: systemPrompt.trim() || undefined });
    onclose();
  }
</script>

<Modal title="Add a model" {onclose}>
  <Form action="Add" {submit} oncancel={onclose}>
    <div class="halves">
      <Field label="Server">
        {#snippet children(control)}
          <select {...control} bind:value={kind}>
            {#each Object.keys(SERVERS) as option (option)}<option>{option}</option>{/each}
          </select>
        {/snippet}
      </Field>
      <Field label="Address">
        {#snippet children(control)}
          <input
            {...control}
            type="url"
            pattern="https?://.*"
            title="An http or https address"
            placeholder="https://example.com/v1"
            bind:value={baseUrl}
            required
          />
        {/snippet}
      </Field>
      <Field label="Model" hint="As the server names it.">
        {#snippet children(control)}
          <input {...control} bind:value={id} required spellcheck="false" />
        {/snippet}
      </Field>
      <Field label="Name" hint="What you and other agents call it.">
        {#snippet children(control)}
          <input
            {...control}
            bind:value={typedName}
            placeholder={suggestedName}
            spellcheck="false"
          />
        {/snippet}
      </Field>
    </div>
    {#if server.key !== 'none'}
      {const required = $derived(server.key === 'required')}
      <KeyField label={required ? 'API key' : 'API key (optional)'} bind:value={key} {required} />
    {/if}
    <Field label="System prompt (optional)">
      {#snippet children(control)}
        <textarea {...control} bind:value={systemPrompt}></textarea>
      {/snippet}
    </Field>
  </Form>
</Modal>

<style>
  textarea {
    min-height: 64px;
  }
</style>
