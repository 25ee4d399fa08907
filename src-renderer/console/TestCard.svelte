<script lang="ts">
  import type { TestResult } from '../../src-main/api/registry-views.ts';
  import Card from './Card.svelte';
  import { duration } from '../ui/words.ts';

  /** Without a `result`, the test is under way. */
  let { result, outdated = false }: { result?: TestResult; outdated?: boolean } = $props();
</script>

<Card
  label="Test result"
  heading={!result ? 'Testing…' : result.ok ? 'Test passed' : 'Test failed'}
  shape={!result ? 'half' : result.ok ? 'tick' : 'cross'}
  note={result?.ok ? duration(result.latencyMs) : undefined}
>
  {#if result && outdated}<p class="muted small">You have edited the entry since.</p>{/if}
  {#if result?.ok === false}
    <p class="cause">{result.error}</p>
  {:else if result}
    {#if result.facts.length > 0}
      <dl class="small">
        {#each result.facts as { label, value }, index (index)}
          <dt class="muted">{label}</dt>
          <dd>{value}</dd>
        {/each}
      </dl>
    {/if}
    {#each result.groups as { title, items }, index (index)}
      <div class="group">
        <h3 class="small">{title} <span class="muted numeric">{items.length}</span></h3>
        <ul aria-label={title}>
          {#each items as { id, title, description = title }, index (index)}
            <li>
              <code>{id}</code>
              {#if description && description !== id}
                <p class="muted small truncate" title={description}>{description}</p>
              {/if}
            </li>
          {/each}
        </ul>
      </div>
    {/each}
  {/if}
</Card>

<style>
  .cause {
    white-space: pre-wrap;
  }
  dl {
    display: grid;
    grid-template-columns: max-content minmax(0, 1fr);
    gap: 2px 12px;
  }
  .group {
    padding-top: 8px;
    border-top: 1px solid var(--line);
  }
  h3 span {
    margin-left: 2px;
    font-weight: 400;
  }
  ul {
    padding: 0;
    list-style: none;
  }
  li {
    margin-top: 4px;
  }
</style>
