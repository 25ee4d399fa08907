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
    own: {
      name: 'A program of your own',
      hint: 'Run it in the terminal where you start flotilla worker, or a program that uses flotilla/client.',
    },
    openab: {
      name: 'An OpenAB agent',
      hint: "It goes in the agent's configuration. Any other client needs the same five values.",
    },
  };
  type Client = keyof typeof CLIENTS;

  const lines: Partial<Record<Client, string>> = $derived({
    ...issued.mcp,
    own: issued.env,
    openab: issued.paste,
  });
  const offered = $derived((Object.keys(CLIENTS) as Client[]).filter((one) => lines[one]));
  let client = $derived(offered[0] ?? 'openab');
</script>

<Modal title="Copy the key now" {onclose}>
  <div class="stack">
    <p class="muted">It is shown only this once. If you lose it, rotate it.</p>
    <Copyable label="Key" text={issued.key} />
    {#if offered.length > 1}
      <Field label="Set it up in">
        {#snippet children(control)}
          <select {...control} bind:value={client}>
            {#each offered as value (value)}
              <option {value}>{CLIENTS[value].name}</option>
            {/each}
          </select>
        {/snippet}
      </Field>
    {/if}
    <Copyable label="Line to paste" text={lines[client] ?? ''} />
    <div class="row">
      <p class="grow muted small">{CLIENTS[client].hint}</p>
      <Button variant="primary" onclick={onclose}>Done</Button>
    </div>
  </div>
</Modal>
