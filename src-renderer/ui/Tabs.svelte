<script lang="ts">
  interface Tab {
    readonly title: string;
    readonly href: string;
    /** It stands at the far end, where there is room. */
    readonly apart?: boolean;
  }

  interface Props {
    label: string;
    tabs: readonly Tab[];
    /** The address of the tab that is open. */
    current?: string;
  }

  let { label, tabs, current }: Props = $props();
</script>

<nav class="grow row" aria-label={label}>
  {#each tabs as { title, href, apart } (href)}
    <a {href} class={{ apart }} aria-current={href === current ? 'page' : undefined}>{title}</a>
  {/each}
</nav>

<style>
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
    .apart {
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
