<script lang="ts" generics="Item">
  import Plus from '@lucide/svelte/icons/plus';
  import type { Snippet } from 'svelte';
  import type { Live } from '../data/live.svelte.ts';
  import Button from './Button.svelte';
  import Empty from './Empty.svelte';
  import Problem from './Problem.svelte';

  interface Props {
    title: string;
    about: string;
    empty?: string;
    add?: string;
    onadd?: () => void;
    list: Partial<Live<{ items: readonly Item[] }>>;
    key: (item: Item) => string;
    children: Snippet<[Item]>;
    footnote?: Snippet;
  }

  let { title, about, empty, add, onadd, list, key, children, footnote }: Props = $props();
</script>

<section class="stack" aria-label={title}>
  <div class="row">
    <div class="grow">
      <h2>{title}</h2>
      <p class="muted">{about}</p>
    </div>
    {#if add}<Button icon={Plus} onclick={onadd}>{add}</Button>{/if}
  </div>
  <Problem error={list.error} />
  {#if empty && list.value?.items.length === 0}
    <div class="box"><Empty text={empty} /></div>
  {:else if list.value?.items.length}
    <ul class="box">
      {#each list.value.items as item (key(item))}
        <li class="row">{@render children(item)}</li>
      {/each}
    </ul>
  {/if}
  {@render footnote?.()}
</section>

<style>
  .box {
    max-height: 50vh;
    padding: 0;
    overflow-y: auto;
    border: 1px solid var(--line);
    border-radius: 8px;
  }
  li {
    min-height: 42px;
    padding: 0 8px 0 14px;
  }
  li + li {
    border-top: 1px solid var(--line);
  }
</style>
