<script lang="ts">
  import { untrack } from 'svelte';
  import type { FormFault } from '../form/fault.ts';

  interface Props {
    text: string;
    fault?: FormFault;
    ontype: (text: string) => void;
  }

  let { text, fault, ontype }: Props = $props();
  const lines = $derived(text.split('\n'));

  function goToFault(area: HTMLTextAreaElement): void {
    if (fault?.line === undefined) return;
    const above = untrack(() => lines).slice(0, fault.line - 1);
    const offset = above.reduce((sum, line) => sum + line.length + 1, 0);
    area.setSelectionRange(offset, offset);
    area.focus({ preventScroll: true });
    area.parentElement?.querySelector('.faulty')?.scrollIntoView({ block: 'center' });
  }
</script>

<!-- The text area lies over an unseen copy of its lines, which carries the numbers and the mark. -->
<div class="editor">
  <div aria-hidden="true">
    {#each lines as line, index (index)}
      <pre class={{ faulty: index + 1 === fault?.line }}><span>{line}</span></pre>
    {/each}
  </div>
  <textarea
    aria-label="YAML"
    aria-invalid={fault !== undefined}
    spellcheck="false"
    bind:value={() => text, ontype}
    {@attach goToFault}></textarea>
</div>

<style>
  .editor {
    --numbers: 44px;
    position: relative;
    min-height: 280px;
    padding-block: 10px;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius);
    background: var(--raised);
    counter-reset: line;
  }
  pre,
  textarea {
    font: 12px/20px var(--mono);
    tab-size: 4;
    overflow-wrap: anywhere;
  }
  pre {
    min-height: 20px;
    padding: 0 10px 0 var(--numbers);
    counter-increment: line;
  }
  span {
    visibility: hidden;
  }
  pre::before {
    content: counter(line);
    position: absolute;
    right: calc(100% - var(--numbers) + 14px);
    color: var(--muted);
  }
  .faulty {
    background: var(--bad-wash);
    box-shadow: inset 2px 0 var(--bad);
  }
  textarea {
    position: absolute;
    inset: 0;
    height: 100%;
    max-height: none;
    padding: 10px 10px 10px var(--numbers);
    overflow: hidden;
    border: 0;
    background: none;
    field-sizing: fixed;
  }
</style>
