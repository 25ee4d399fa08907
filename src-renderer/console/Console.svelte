<script lang="ts">
  import Problem from '../ui/Problem.svelte';
  import { CHANGES, consoleHref, consolePlace, NEW } from './address.ts';
  import ChangeList from './ChangeList.svelte';
  import Editor from './editor/Editor.svelte';
  import { kinds } from './kinds.ts';
  import EntryList from './list/EntryList.svelte';

  const { unit = kinds.value?.[0]?.unit, file } = $derived(consolePlace());
  const kind = $derived(kinds.value?.find((other) => other.unit === unit));
  const tabs = $derived([...(kinds.value ?? []), { unit: CHANGES, title: 'Changes' }]);
</script>

{#if kind && file}
  {#key consoleHref(kind.unit, file)}
    <Editor {kind} file={file === NEW ? undefined : file} />
  {/key}
{:else}
  <header class="bar row">
    <h1>Console</h1>
    <nav class="grow row" aria-label="Registries">
      {#each tabs as tab (tab.unit)}
        <a href={consoleHref(tab.unit)} aria-current={tab.unit === unit ? 'page' : undefined}>
          {tab.title}
        </a>
      {/each}
    </nav>
  </header>
  <Problem error={kinds.error} />
  {#if kind}
    {#key kind}<EntryList {kind} />{/key}
  {:else if unit === CHANGES}
    <ChangeList />
  {/if}
{/if}

<style>
  header {
    align-items: baseline;
    height: auto;
    min-height: var(--bar);
    padding-block: 8px 7px;
  }
  nav {
    flex-wrap: wrap;
    gap: 2px;
    margin-left: 8px;
  }
  a {
    padding: 4px 9px;
    border-radius: var(--radius);
    color: var(--muted);
    font-weight: 500;
    white-space: nowrap;
  }
  @media (width > 900px) {
    a:last-child {
      margin-left: auto;
    }
  }
  a:hover {
    background: var(--wash);
  }
  a[aria-current] {
    background: var(--selected);
    color: var(--text);
  }
</style>
