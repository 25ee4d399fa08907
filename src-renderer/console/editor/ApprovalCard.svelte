<script lang="ts">
  import { revealHidden } from '../../sessions/calls/faithful.ts';
  import Button from '../../ui/Button.svelte';
  import Card from '../Card.svelte';
  import { labelOf } from '../form/schema.ts';
  import type { ConsoleKind } from '../kinds.ts';
  import { spelled, type Fields } from '../values.ts';

  interface Props {
    kind: ConsoleKind;
    entry: Fields;
    approved: boolean;
    onapprove: () => void;
  }

  let { kind, entry, approved, onapprove }: Props = $props();

  const terms = $derived(
    (kind.approvalCovers ?? []).filter((field) => field !== 'grants' && entry[field] !== undefined),
  );
  const grants = $derived(
    new Set([entry.grants ?? []].flat().map((one) => spelled(one).toLowerCase())),
  );
  const lacksGrant = $derived(
    !grants.has('secrets') && terms.some((field) => spelled(entry[field]).includes('${')),
  );
</script>

<Card
  label="Approval"
  heading={approved ? 'Approved' : 'Needs your approval'}
  shape={approved ? 'tick' : terms.length > 0 ? 'alert' : 'dashed'}
>
  <p class="muted small">
    {approved
      ? 'A change to any of this needs your approval again.'
      : 'A community entry is not started or contacted, even by Test, until you approve it.'}
  </p>
  {#if terms.length > 0}
    <dl>
      {#each terms as field (field)}
        <dt class="muted small">{labelOf(field, kind.schema.properties?.[field])}</dt>
        <dd><pre>{revealHidden(spelled(entry[field]))}</pre></dd>
      {/each}
      <dt class="muted small">Grants</dt>
      {#each grants as grant (grant)}
        <dd>
          <code>{grant}</code>
          <span class="muted small">
            {grant === 'secrets'
              ? 'gets the secrets and variables it names'
              : 'declared by the entry, not enforced'}
          </span>
        </dd>
      {:else}
        <dd class="small">None declared. Network and file access are not enforced.</dd>
      {/each}
    </dl>
    {#if lacksGrant}
      <p class="lack small">It names a secret or variable, which needs the secrets grant.</p>
    {/if}
    {#if !approved}<Button variant="primary" onclick={onapprove}>Approve</Button>{/if}
  {/if}
</Card>

<style>
  dd + dt {
    margin-top: 8px;
  }
  .lack {
    color: var(--bad);
  }
</style>
