<script lang="ts">
  import { consoleHref, fileNameOf } from './address.ts';

  let { unit, item }: { unit: string; item: { name: string; file: string } } = $props();
</script>

<a href={consoleHref(unit, fileNameOf(item))} aria-label="Edit {item.name} in the Console">Edit</a>

<style>
  a {
    padding: 4px 7px;
    border-radius: var(--radius);
    color: var(--accent);
    font-weight: 500;
  }
  a:hover {
    background: var(--selected);
  }
</style>
