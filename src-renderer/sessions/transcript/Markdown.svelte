<script lang="ts">
  import { renderMarkdown } from './markdown.ts';

  let { text }: { text: string } = $props();
</script>

<!-- eslint-disable-next-line svelte/no-at-html-tags -- renderMarkdown sanitises it -->
<div class="markdown">{@html renderMarkdown(text)}</div>

<style>
  .markdown {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
    line-height: 1.6;
  }
  .markdown :global {
    h1,
    h2 {
      font-size: 14px;
    }
    a {
      color: var(--accent);
      text-decoration: underline;
      text-underline-offset: 2px;
    }
    ul,
    ol {
      padding-left: 22px;
    }
    :not(pre) > code {
      padding: 1px 4px;
      border-radius: 4px;
      background: var(--selected);
    }
    pre {
      padding: 8px 12px;
      border: 1px solid var(--line);
      border-radius: var(--radius);
      background: var(--chrome);
    }
    blockquote {
      padding-left: 12px;
      border-left: 2px solid var(--line-strong);
      color: var(--muted);
    }
    hr {
      border: 0;
      border-top: 1px solid var(--line);
    }
    table {
      justify-self: start;
      border-collapse: collapse;
    }
    th,
    td {
      padding: 4px 20px 4px 0;
      border-bottom: 1px solid var(--line);
      text-align: left;
    }
  }
</style>
