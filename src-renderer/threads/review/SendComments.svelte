<script lang="ts">
  import { tick } from 'svelte';
  import { api } from '../../data/api.ts';
  import { goTo } from '../../data/route.ts';
  import { revealHidden } from '../../sessions/calls/faithful.ts';
  import Form from '../../ui/Form.svelte';
  import Modal from '../../ui/Modal.svelte';
  import Comment from './Comment.svelte';
  import type { Drafts } from './drafts.svelte.ts';

  interface Props {
    thread: string;
    agent?: string;
    drafts: Drafts;
    onclose: () => void;
  }

  let { thread, agent = 'the agent', drafts, onclose }: Props = $props();

  async function submit(): Promise<void> {
    const comments = $state.snapshot(drafts.written);
    if (comments.length === 0) throw new Error('There is no comment to send.');
    const { id } = await api.threads.comment({ id: thread, comments });
    drafts.all = [];
    await tick();
    goTo('sessions', id);
  }
</script>

<Modal title="Send to {agent}" {onclose}>
  <Form action="Send" dismissal="Keep reviewing" {submit} oncancel={onclose}>
    <p class="muted">These go as one follow-up, and the work continues in this thread.</p>
    {#each drafts.all as comment (comment)}
      <div>
        <p class="small truncate">{revealHidden(comment.path)}:{comment.line}</p>
        <p class="quote muted truncate"><code>{revealHidden(comment.quote)}</code></p>
        <Comment {comment} {drafts} />
      </div>
    {/each}
  </Form>
</Modal>

<style>
  .quote {
    margin-bottom: 4px;
  }
</style>
