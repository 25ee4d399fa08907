<script lang="ts">
  import type { Component, Snippet } from 'svelte';

  interface Props {
    icon: Component;
    name: string;
    about: string;
    /** `missing` is something that is named, and is not there. */
    tone?: 'plain' | 'off' | 'faulty' | 'missing';
    title?: string;
    href?: string;
    current?: boolean;
    children?: Snippet;
  }

  let { icon: Icon, name, about, tone = 'plain', title, href, current, children }: Props = $props();
</script>

<svelte:element
  this={href ? 'a' : 'div'}
  class={['node', tone]}
  {href}
  title={title ?? `${name}\n${about}`}
  aria-current={current ? true : undefined}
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
