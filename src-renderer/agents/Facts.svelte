<script lang="ts">
  import type { AgentItem, Finding, PresetItem } from '../data/api.ts';
  import { hasKey, trustsFolders } from './presets.ts';

  let { preset, finding, agent }: { preset: PresetItem; finding?: Finding; agent?: AgentItem } =
    $props();

  const LOGIN_WORDS: Record<Finding['login']['kind'], string> = {
    account: 'Signed in',
    'api-key': 'API key',
    cloud: 'Cloud provider',
    none: 'None found',
    unknown: 'Unknown',
  };

  const OWN_KEY = { kind: 'api-key', payer: 'The API key that you gave this agent' } as const;

  const login = $derived(
    finding && hasKey(agent, finding) && !finding.login.outranksKey ? OWN_KEY : finding?.login,
  );
  const given = $derived(JSON.stringify(agent?.env ?? {}));
  const strayKeys = $derived(finding?.strayKeys.filter((name) => !given.includes(`\${${name}}`)));
</script>

<div class="facts">
  <dl>
    <dt>Your copy</dt>
    <dd>
      {#if !finding}
        <span class="muted">Looking…</span>
      {:else if finding.program}
        <code>{finding.program.path}</code>
        <span class="muted numeric">{finding.program.version ?? 'version unknown'}</span>
      {:else}
        <span class="muted">No <code>{finding.programName}</code> on your PATH</span>
      {/if}
    </dd>
    <dt>Flotilla's</dt>
    <dd class={{ muted: !preset.installed }}>
      {preset.installed ? `Version ${preset.version}` : 'Not installed'}
    </dd>
  </dl>
  <dl class={{ muted: login?.kind === 'none' }}>
    <dt>Login</dt>
    <dd>{login && LOGIN_WORDS[login.kind]}</dd>
    <dt>Who pays</dt>
    <dd>{login?.payer}</dd>
  </dl>
</div>
<div class="notes muted small">
  {#if strayKeys?.length}
    <p>
      Your environment sets <code>{strayKeys.join(', ')}</code>, which Flotilla does not pass on.
    </p>
  {/if}
  {#if agent && finding?.trust}
    <p>
      {trustsFolders(agent, finding)
        ? 'It trusts the folders that it works in.'
        : finding.trust.without}
    </p>
  {/if}
</div>

<style>
  .facts,
  .notes {
    padding-left: 22px;
  }
  .notes:not(:has(p)) {
    display: none;
  }
  .facts {
    display: grid;
    align-items: start;
    gap: 2px 20px;
  }
  dl {
    display: grid;
    grid-template-columns: 64px minmax(0, 1fr);
    align-items: baseline;
    gap: 2px 12px;
  }
  dt {
    color: var(--muted);
    white-space: nowrap;
  }
  dd {
    overflow-wrap: anywhere;
  }
  @media (width >= 960px) {
    .facts {
      grid-template-columns: minmax(0, 6fr) minmax(0, 5fr);
    }
  }
</style>
