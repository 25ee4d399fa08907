<script lang="ts">
  import type { IssuedKey } from '../data/api.ts';
  import Button from '../ui/Button.svelte';
  import Copyable from '../ui/Copyable.svelte';
  import Field from '../ui/Field.svelte';
  import Modal from '../ui/Modal.svelte';

  let { issued, onclose }: { issued: IssuedKey; onclose: () => void } = $props();

  const IN_A_TERMINAL = 'Run it in a terminal. The agent then has the delegation tools.';
  const CLIENTS = {
    claude: { name: 'Claude Code', hint: IN_A_TERMINAL },
    codex: { name: 'Codex', hint: 'Add it to the end of ~/.codex/config.toml.' },
    gemini: { name: 'Gemini', hint: IN_A_TERMINAL },
    dialIn: {
      name: 'An agent that dials in',
      hint: "It goes in an OpenAB agent's configuration. Any other client needs the same five values.",
    },
  };

  let picked = $state<keyof typeof CLIENTS>('claude');
  const client = $derived(issued.mcp ? picked : 'dialIn');
  const line = $derived({ dialIn: issued.paste, ...issued.mcp }[client] ?? '');
</script>

<Modal title="Copy the key now" {onclose}>
  <div class="stack">
    <p class="muted">It is shown only this once. If you lose it, rotate it.</p>
    <Copyable label="Key" text={issued.key} />
    {#if issued.mcp}
      <Field label="Set it up in">
        {#snippet children(control)}
          <select {...control} bind:value={picked}>
            {#each Object.entries(CLIENTS) as [value, { name }] (value)}
              <option {value}>{name}</option>
            {/each}
          </select>
        {/snippet}
      </Field>
    {/if}
    <Copyable label="Line to paste" text={line} />
    <div class="row">
      <p class="grow muted small">{CLIENTS[client].hint}</p>
      <Button variant="primary" onclick={onclose}>Done</Button>
    </div>
  </div>
</Modal>
