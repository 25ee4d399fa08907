<script lang="ts">
  import Problem from '../ui/Problem.svelte';
  import Tabs from '../ui/Tabs.svelte';
  import { CHANGES, consoleHref, consolePlace, NEW } from './address.ts';
  import ChangeList from './ChangeList.svelte';
  import Editor from './editor/Editor.svelte';
  import { kinds } from './kinds.ts';
  import EntryList from './list/EntryList.svelte';

  const { unit = kinds.value?.[0]?.unit, file } = $derived(consolePlace());
  const kind = $derived(kinds.value?.find((other) => other.unit === unit));
  const tabs = $derived([
    ...(kinds.value ?? []).map(({ unit, title }) => ({ title, href: consoleHref(unit) })),
    { title: 'Changes', href: consoleHref(CHANGES), apart: true },
  ]);
</script>

{#if kind && file}
  {#key consoleHref(kind.unit, file)}
    <Editor {kind} file={file === NEW ? undefined : file} />
  {/key}
{:else}
  <header class="bar row">
    <h1>Console</h1>
    <Tabs label="Registries" {tabs} current={unit && consoleHref(unit)} />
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
  /* The tabs need the whole row, and the side bar names the screen. */
  @media (width < 940px) {
    h1 {
      position: absolute;
      clip-path: inset(50%);
    }
    header :global(nav) {
      margin-left: -9px;
    }
  }
  @media (width < 840px) {
    header :global(nav a) {
      padding-inline: 4px;
    }
  }
</style>
