<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import Copy from '@lucide/svelte/icons/copy';
  import { Attempt } from '../data/attempt.svelte.ts';
  import Button from './Button.svelte';
  import Problem from './Problem.svelte';

  let { label, text }: { label: string; text: string } = $props();
  const copying = new Attempt();
  let copied = $state(false);

  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(text);
    copied = true;
  }
</script>

<div class="copyable" role="group" aria-label={label}>
  <div class="row">
    <span class="label grow">{label}</span>
    <Button
      variant="quiet"
      icon={copied ? Check : Copy}
      onclick={() => copying.run(copy)}
      onblur={() => (copied = false)}
    >
      {copied ? 'Copied' : 'Copy'}
    </Button>
  </div>
  <pre><code>{text}</code></pre>
  <Problem error={copying.error} />
</div>

<style>
  .copyable {
    display: grid;
    gap: 2px;
  }
  .label {
    font-weight: 500;
  }
  pre {
    padding: 8px 10px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--chrome);
    user-select: all;
  }
</style>
