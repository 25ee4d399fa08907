<script lang="ts">
  import CornerDownRight from '@lucide/svelte/icons/corner-down-right';
  import FilePen from '@lucide/svelte/icons/file-pen';
  import Gauge from '@lucide/svelte/icons/gauge';
  import MessageCircleQuestion from '@lucide/svelte/icons/message-circle-question-mark';
  import OctagonX from '@lucide/svelte/icons/octagon-x';
  import RotateCcw from '@lucide/svelte/icons/rotate-ccw';
  import type { Component } from 'svelte';
  import type { Question } from '../../src-main/api/views.ts';
  import Result from '../rituals/Result.svelte';
  import { revealHidden } from '../sessions/calls/faithful.ts';
  import Card from './Card.svelte';
  import Decision, { type Writes } from './Decision.svelte';

  let { question }: { question: Question } = $props();

  const KINDS: Record<
    Exclude<Question['kind'], 'result'>,
    { icon: Component; why: string; writes?: Writes }
  > = {
    input: { icon: MessageCircleQuestion, why: 'Needs your reply', writes: 'reply' },
    limit: { icon: Gauge, why: 'Limit reached' },
    delegation: { icon: CornerDownRight, why: 'Needs your approval', writes: 'note' },
    interrupted: { icon: RotateCcw, why: 'Interrupted' },
    consent: { icon: FilePen, why: 'Needs your consent' },
    stopped: { icon: OctagonX, why: 'Stopped' },
  };

  const { id, kind, title, choices, expiresAt } = $derived(question);
</script>

{#if kind === 'result'}
  <Result result={question} />
{:else}
  <Card label="Question" {title} icon={KINDS[kind].icon} why={KINDS[kind].why}>
    {#snippet detail()}<p>{revealHidden(question.detail)}</p>{/snippet}
    <Decision
      {id}
      allowances={[{ label: choices.allow }]}
      denial={choices.deny}
      writes={KINDS[kind].writes}
      {expiresAt}
    />
  </Card>
{/if}

<style>
  p {
    padding: 8px 12px;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
</style>
