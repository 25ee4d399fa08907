<script lang="ts">
  import History from '@lucide/svelte/icons/history';
  import type { SessionView } from '../../src-main/api/views.ts';
  import { goTo } from '../data/route.ts';
  import Button from '../ui/Button.svelte';
  import Glyph from '../ui/Glyph.svelte';
  import { STATES } from '../ui/states.ts';
  import { counted, GATE_WORDS } from '../ui/words.ts';
  import { stateOf } from './attention.ts';
  import { pane, PANES } from './pane/panes.svelte.ts';

  let { session }: { session: SessionView } = $props();

  const { label, shape } = $derived(STATES[stateOf(session)]);
  const { tokens, costUsd } = $derived(session.usage);
  const used = $derived([
    counted(session.calls, 'call'),
    ...(tokens === undefined ? [] : [counted(tokens, 'token')]),
    ...(costUsd === undefined ? [] : [`$${costUsd.toFixed(2)}`]),
  ]);
  const facts = $derived(
    Object.entries({
      Agent: `${session.namespace}/${session.agent}`,
      'Gate stops': GATE_WORDS[session.gate],
      Approval: session.guest ? undefined : session.approval,
      Used: used.join(', '),
      Payer: session.payer,
      Folder: session.cwd,
    }).filter(([, value]) => value),
  );
</script>

<div class="bar row">
  <h2 class="grow truncate" title={session.title}>{session.title}</h2>
  <span class="state row" role="status" aria-label="State"><Glyph {shape} />{label}</span>
  {#if session.delegation}
    <Button
      variant="quiet"
      icon={History}
      title="Replay"
      aria-label="Replay"
      onclick={() => {
        goTo('history', session.delegation);
      }}
    />
  {/if}
  <div class="panes row" role="group" aria-label="Side pane">
    {#each PANES as { name, icon } (name)}
      <Button
        variant="quiet"
        {icon}
        title={name}
        aria-label={name}
        aria-pressed={pane.open === name}
        onclick={() => (pane.open = pane.open === name ? undefined : name)}
      >
        <span class="name">{name}</span>
      </Button>
    {/each}
  </div>
</div>
<dl class="small">
  {#each facts as [name, value] (name)}
    <div class="row">
      <dt class="muted">{name}</dt>
      <dd class="truncate" title={value}>{value}</dd>
    </div>
  {/each}
  {#if session.gateNote}
    <div class="note">
      <dt class="visually-hidden">About the gate</dt>
      <dd class="muted">{session.gateNote}</dd>
    </div>
  {/if}
</dl>

<style>
  .state {
    flex: none;
    gap: 6px;
    padding: 0 8px;
    font-weight: 500;
  }
  .panes {
    flex: none;
    gap: 2px;
    padding-left: 8px;
    border-left: 1px solid var(--line);
  }
  @container (width < 640px) {
    .name {
      display: none;
    }
  }
  dl {
    display: flex;
    flex-wrap: wrap;
    gap: 2px 18px;
    padding: 8px var(--gutter);
    border-bottom: 1px solid var(--line);
  }
  .note {
    flex-basis: 100%;
  }
  dl .row {
    gap: 5px;
  }
</style>
