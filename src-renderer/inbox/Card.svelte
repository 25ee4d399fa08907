<script lang="ts">
  import type { Component, Snippet } from 'svelte';

  interface Props {
    label: string;
    icon: Component;
    title: string;
    /** Why it waits, in a few words. */
    why: string;
    /** It is news, and nothing waits on it. */
    calm?: boolean;
    /** Scrolls when the card is short of room; the answers never do. */
    detail: Snippet;
    children: Snippet;
  }

  let { label, icon: Icon, title, why, calm = false, detail, children }: Props = $props();
</script>

<section class={{ calm }} aria-label={label}>
  <div class="heading row">
    <Icon />
    <h3 class="grow" {title}>{title}</h3>
    <span class="why small numeric">{why}</span>
  </div>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (what scrolls must take the keyboard) -->
  <div class="detail" role="group" aria-label="In full" tabindex="0">{@render detail()}</div>
  <div class="answers stack">{@render children()}</div>
</section>

<style>
  section {
    display: grid;
    /* Its least height is that of the heading, two lines of detail and the answers. */
    grid-template: auto minmax(32px, 1fr) auto / minmax(0, 1fr);
    min-height: 0;
    overflow: hidden auto;
    border: 1px solid var(--accent);
    border-radius: 8px;
    background: var(--accent-wash);
  }
  .heading {
    padding: 7px 12px;
  }
  h3 {
    display: -webkit-box;
    overflow: hidden;
    overflow-wrap: anywhere;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }
  .why {
    color: var(--accent);
    font-weight: 500;
  }
  .calm {
    border-color: var(--line-strong);
    background: var(--chrome);
  }
  .calm .why {
    color: var(--muted);
  }
  .detail {
    overflow-y: auto;
    background: var(--canvas);
  }
  .answers {
    gap: 6px;
    padding: 8px 12px;
  }
</style>
