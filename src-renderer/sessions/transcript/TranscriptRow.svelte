<script lang="ts">
  import Brain from '@lucide/svelte/icons/brain';
  import Info from '@lucide/svelte/icons/info';
  import type { PlanStep } from '../../../src-main/api/views.ts';
  import { readablePrompt } from '../../rituals/inputs.ts';
  import Glyph from '../../ui/Glyph.svelte';
  import StateIcon from '../../ui/StateIcon.svelte';
  import { isUnfinished, STATES, type State } from '../../ui/states.ts';
  import CallDetail from '../calls/CallDetail.svelte';
  import { titleOf } from '../calls/wording.ts';
  import { CALL_ICONS } from '../calls/icons.ts';
  import Verbatim from '../calls/Verbatim.svelte';
  import Disclosure from './Disclosure.svelte';
  import FromFlotilla from './FromFlotilla.svelte';
  import Markdown from './Markdown.svelte';
  import type { ShownEntry, Teller } from './rows.ts';

  interface Props {
    event: ShownEntry['event'];
    session: Teller;
    expanded: boolean;
    ontoggle: () => void;
  }

  let { event, session, ...disclosure }: Props = $props();

  const STEP_STATES: Record<PlanStep['status'], State> = {
    pending: 'pending',
    in_progress: 'running',
    completed: 'completed',
  };
</script>

<div class={event.type}>
  {#if event.type === 'prompt' && event.told}
    <FromFlotilla told={event.told} agent={session.agent} />
  {:else if event.type === 'prompt'}
    <div class="bubble">
      <p class="muted small">{event.from === 'operator' ? 'You' : event.from}</p>
      <p class="typed">{readablePrompt(session.agent, event.text, '\n')}</p>
    </div>
  {:else if event.type === 'text' && event.role === 'message'}
    <div class="message"><Markdown text={event.text} /></div>
  {:else if event.type === 'text'}
    <Disclosure icon={Brain} title="Thinking" {...disclosure}>
      <div class="muted"><Markdown text={event.text} /></div>
    </Disclosure>
  {:else if event.type === 'call'}
    {const { call, status, output } = $derived(event)}
    {const held = $derived(session.held.some((hold) => hold.call.id === call.id))}
    {const cutOff = $derived(!session.live && isUnfinished(status))}
    <Disclosure
      icon={CALL_ICONS[call.kind]}
      title={titleOf(call, session.cwd)}
      state={held ? 'held' : cutOff ? 'interrupted' : status}
      {...disclosure}
    >
      <div class="detail">
        <CallDetail {call} cwd={session.cwd} />
        {#if output}<Verbatim label="Output" text={output} />{/if}
      </div>
    </Disclosure>
  {:else if event.type === 'plan'}
    <ol aria-label="Plan">
      {#each event.steps as step, index (index)}
        <li class="row"><StateIcon state={STEP_STATES[step.status]} />{step.text}</li>
      {/each}
    </ol>
  {:else if event.type === 'notice'}
    <p class="row muted small"><Info />{event.text}</p>
  {:else}
    <p class="row muted small">
      <Glyph shape={STATES[event.status].shape} />
      <span class="typed">{STATES[event.status].label}{event.error && `: ${event.error}`}</span>
    </p>
  {/if}
</div>

<style>
  div {
    overflow-wrap: anywhere;
    /* The list ignores the pointer while it scrolls, as it does whenever a row arrives. */
    pointer-events: auto;
  }
  .prompt,
  .plan,
  .outcome {
    padding: 8px 0;
  }
  .message {
    padding: 6px 0;
  }
  .notice {
    padding: 3px 0;
  }
  .bubble {
    padding: 8px 12px 10px;
    border-radius: 8px;
    background: var(--wash);
  }
  .typed {
    white-space: pre-wrap;
  }
  .detail {
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }
  ol {
    padding: 0;
    line-height: 24px;
  }
</style>
