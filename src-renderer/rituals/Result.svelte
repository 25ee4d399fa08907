<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import FileText from '@lucide/svelte/icons/file-text';
  import type { Question } from '../../src-main/api/views.ts';
  import { api } from '../data/api.ts';
  import { Attempt } from '../data/attempt.svelte.ts';
  import { goTo } from '../data/route.ts';
  import Card from '../inbox/Card.svelte';
  import Markdown from '../sessions/transcript/Markdown.svelte';
  import Button from '../ui/Button.svelte';
  import Problem from '../ui/Problem.svelte';

  let { result }: { result: Question } = $props();

  const { id, title, choices, session } = $derived(result);
  const closing = new Attempt();

  function close(event: MouseEvent): void {
    // The second half of a double click would land on the next item, which nobody has read.
    if (event.detail <= 1) void closing.run(() => api.inbox.decide({ id, decision: 'allow' }));
  }
</script>

<Card calm label="Result" {title} icon={FileText} why="Result">
  {#snippet detail()}
    <div class="digest"><Markdown text={result.detail || 'It gave no text.'} /></div>
  {/snippet}
  <Problem error={closing.error} />
  <div class="row">
    <Button icon={Check} disabled={closing.pending} onclick={close}>{choices.allow}</Button>
    {#if session}
      <Button variant="quiet" onclick={() => goTo('sessions', session)}>Open session</Button>
    {/if}
  </div>
</Card>

<style>
  .digest {
    padding: 10px 12px;
    overflow-wrap: anywhere;
  }
</style>
