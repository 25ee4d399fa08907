<script lang="ts">
  import type { Call } from '../../../src-main/api/views.ts';
  import { fieldsOf } from './wording.ts';
  import Diff from './Diff.svelte';
  import { revealHidden } from './faithful.ts';
  import Verbatim from './Verbatim.svelte';

  /** All that a call will do, never shortened. */
  let { call, cwd }: { call: Call; cwd: string } = $props();

  const fields = $derived(fieldsOf(call));
</script>

{#if call.command !== undefined}
  <Verbatim label="Command" text={revealHidden(call.command)} />
{/if}
{#each call.diffs as diff, index (index)}<Diff {diff} {cwd} />{/each}
{#if call.command === undefined && call.diffs.length === 0}
  {#if fields.length > 0}
    {#each fields as [label, text] (label)}<Verbatim {label} text={revealHidden(text)} />{/each}
  {:else if call.input !== undefined}
    <Verbatim label="Input" text={revealHidden(call.input)} />
  {:else if call.paths.length > 0}
    <Verbatim label="Paths" text={revealHidden(call.paths.join('\n'))} />
  {:else}
    <Verbatim label="All that the agent said of this call" text={revealHidden(call.title)} />
  {/if}
{/if}
