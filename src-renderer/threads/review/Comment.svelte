<script lang="ts">
  import Trash2 from '@lucide/svelte/icons/trash-2';
  import { untrack } from 'svelte';
  import type { LineComment } from '../../../src-main/api/review.ts';
  import Button from '../../ui/Button.svelte';
  import type { Drafts } from './drafts.svelte.ts';

  let { comment, drafts }: { comment: LineComment; drafts: Drafts } = $props();

  const place = $derived(`${comment.path}:${comment.line}`);

  function focusIfNew(field: HTMLElement): void {
    if (untrack(() => comment.text) === '') field.focus();
  }
</script>

<div class="row">
  <textarea
    aria-label="Comment on {place}"
    placeholder="What should change here?"
    bind:value={() => comment.text, (text) => drafts.edit(comment, text)}
    onkeydown={({ key }) => {
      if (key === 'Escape' && comment.text === '') drafts.delete(comment);
    }}
    {@attach focusIfNew}></textarea>
  <Button
    variant="quiet"
    icon={Trash2}
    aria-label="Delete the comment on {place}"
    onclick={() => drafts.delete(comment)}
  />
</div>

<style>
  div {
    align-items: start;
    gap: 4px;
    max-width: 680px;
  }
</style>
