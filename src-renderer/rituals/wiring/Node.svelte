<script lang="ts">
  import { untrack, type Component, type Snippet } from 'svelte';

  interface Props {
    icon: Component;
    name: string;
    about: string;
    /** `missing` is something that is named, and is not there. */
    tone?: 'plain' | 'off' | 'faulty' | 'missing';
    href?: string;
    current?: boolean;
    children?: Snippet;
  }

  let { icon: Icon, name, about, tone = 'plain', href, current, children }: Props = $props();
  const bornCurrent = untrack(() => current);

  /** The history that opens below may cover it. One that scrolls into being is left alone. */
  function keepInView(node: HTMLElement): void {
    if (!bornCurrent) requestAnimationFrame(() => node.scrollIntoView({ block: 'nearest' }));
  }
</script>

<svelte:element
  this={href ? 'a' : 'div'}
  class={['node', tone]}
  {href}
  title={`${name}\n${about}`}
  aria-current={current ? true : undefined}
  {@attach current && keepInView}
>
  <span class="icon row muted"><Icon /></span>
  <span class="row"><strong class="grow truncate">{name}</strong>{@render children?.()}</span>
  <span class="about muted small truncate">{about}</span>
</svelte:element>

<style>
  .node {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    align-content: center;
    column-gap: 8px;
    height: 46px;
    padding: 0 10px;
    border: 1px solid var(--line-strong);
    border-radius: 8px;
    background: var(--raised);
    line-height: 1.35;
    scroll-margin: 10px;
  }
  .about {
    grid-column: 2;
  }
  .off,
  .missing {
    border-style: dashed;
    background: none;
  }
  .off {
    color: var(--muted);
  }
  .missing {
    border-color: var(--bad);
  }
  :is(.faulty, .missing) .about {
    color: var(--bad);
  }
  a:hover {
    background-image: linear-gradient(var(--wash), var(--wash));
  }
  [aria-current] {
    border-color: var(--accent);
    background: var(--accent-wash);
  }
  @container (width < 680px) {
    .icon {
      display: none;
    }
    .node {
      grid-template-columns: minmax(0, 1fr);
    }
    .about {
      grid-column: 1;
    }
  }
</style>
