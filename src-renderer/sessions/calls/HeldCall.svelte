<script lang="ts">
  import type { Hold, SessionView } from '../../../src-main/api/views.ts';
  import { breakpoints } from '../../data/fleet.ts';
  import Card from '../../inbox/Card.svelte';
  import Decision, { type Allowance } from '../../inbox/Decision.svelte';
  import { describeBreakpoint } from '../pane/breakpoint.ts';
  import CallDetail from './CallDetail.svelte';
  import { titleOf } from './wording.ts';
  import { revealHidden } from './faithful.ts';
  import { CALL_ICONS } from './icons.ts';

  let { hold, session }: { hold: Hold; session: SessionView } = $props();

  const { id, call, needsApproval, raises, covers, expiresAt } = $derived(hold);
  const hit = $derived(breakpoints.value?.items.find((one) => one.id === hold.breakpoint));
  /** A step is for the first call alone. */
  const step = $derived(session.pauseRequested && session.held[0]?.id === id);
  const why = $derived.by(() => {
    if (needsApproval) return 'Needs your approval';
    if (session.pauseRequested) return 'Held before it runs';
    if (session.waitsFor === 'initiator') return 'Held by the machine that gave the work';
    return session.waitsFor === 'limit' ? 'Held by a limit' : 'Waits for its thread';
  });
  const allowances = $derived<Allowance[]>([
    { label: step ? 'Allow and step' : 'Allow once', step },
    { label: 'Allow for this tree', remember: 'tree' },
    // What is always allowed does not lift an agent above a read-only parent.
    ...(raises && session.approval === 'read-only'
      ? []
      : [{ label: 'Always allow', remember: 'always' } as const]),
    ...(raises ? [{ label: `Raise to ${raises}`, remember: 'raise' } as const] : []),
  ]);
</script>

<Card label="Held call" icon={CALL_ICONS[call.kind]} title={titleOf(call, session.cwd)} {why}>
  {#snippet detail()}<CallDetail {call} cwd={session.cwd} />{/snippet}
  {#if hold.breakpoint}
    <p class="small">
      <strong>Hit a breakpoint:</strong>
      {hit ? describeBreakpoint(hit) : 'one that is now removed'}
    </p>
  {/if}
  {#if needsApproval && raises}
    <p class="small">
      Its parent holds {session.agent} to <strong>{session.approval}</strong>. Raising gives this
      session the rights in its own file: <strong>{raises}</strong>.
    </p>
  {/if}
  {#if needsApproval && covers}
    <p class="muted small truncate" title={covers}>
      Allowing it for the tree or always covers
      {call.command === undefined ? `“${revealHidden(covers)}”` : 'this exact command'}.
    </p>
  {/if}
  <Decision
    {id}
    allowances={needsApproval ? allowances : []}
    denial="Deny"
    writes="note"
    {expiresAt}
  />
</Card>

<style>
  p {
    overflow-wrap: anywhere;
  }
</style>
