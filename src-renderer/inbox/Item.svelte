<script lang="ts">
  import type { InboxItem } from '../../src-main/api/views.ts';
  import { sessions } from '../data/fleet.ts';
  import { currentRoute, hrefOf } from '../data/route.ts';
  import HeldCall from '../sessions/calls/HeldCall.svelte';
  import Age from '../ui/Age.svelte';
  import Question from './Question.svelte';

  let { item }: { item: InboxItem } = $props();

  const session = $derived(sessions.value?.items.find(({ id }) => id === item.session));
  const ready = $derived(item.kind !== 'call' || session !== undefined);
  /** The tray or a notification led here. */
  const sought = $derived(currentRoute().id === item.id);

  function reveal(article: HTMLElement): void {
    if (!sought) return;
    article.focus({ preventScroll: true });
    article.scrollIntoView();
  }
</script>

{#if ready}
  <article class="stack" aria-label={item.title} tabindex="-1" {@attach reveal}>
    <div class="row">
      {#if item.session && item.agent}
        <a class="row" href={hrefOf('sessions', item.session)}>
          <strong>{item.agent}</strong>
          <span class="muted truncate">{session?.title}</span>
        </a>
      {/if}
      <span class="grow"></span>
      <Age since={item.since} />
    </div>
    {#if item.kind !== 'call'}
      <Question question={item} />
    {:else if session}
      <HeldCall hold={item} {session} />
    {/if}
  </article>
{/if}

<style>
  article {
    gap: 6px;
    max-height: 80vh;
    border-radius: 4px;
    outline-offset: 6px;
    scroll-margin: 20px;
  }
  a:hover {
    text-decoration: underline;
  }
</style>
