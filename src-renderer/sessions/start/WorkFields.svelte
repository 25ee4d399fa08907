<script lang="ts">
  import Field from '../../ui/Field.svelte';
  import { submitOnEnter } from '../../ui/submit-on-enter.ts';
  import { alphabet } from '../../ui/words.ts';

  interface Props {
    agents: Iterable<string>;
    agent: string;
    /** A word on the chosen agent. */
    hint?: string;
    prompt: string;
  }

  let { agents, agent = $bindable(), hint, prompt = $bindable() }: Props = $props();
</script>

<Field label="Agent" {hint}>
  {#snippet children(control)}
    <select {...control} bind:value={agent}>
      {#each [...agents].sort(alphabet.compare) as id (id)}<option>{id}</option>{/each}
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

<style>
  textarea {
    min-height: 88px;
  }
</style>
