<script lang="ts">
  import Sailboat from '@lucide/svelte/icons/sailboat';
  import Search from '@lucide/svelte/icons/search';
  import { commands } from '../commands/commands.svelte.ts';
  import { inbox, sessions } from '../data/fleet.ts';
  import { currentRoute, hrefOf, SCREEN_ORDER, type ScreenName } from '../data/route.ts';
  import { needsYou } from '../sessions/attention.ts';
  import Button from '../ui/Button.svelte';
  import FleetControls from './FleetControls.svelte';
  import { SCREENS } from './screens.ts';

  const waiting: Partial<Record<ScreenName, number>> = $derived({
    sessions: sessions.value?.items.filter(needsYou).length,
    inbox: inbox.value?.items.length,
  });

  const onlyNews = $derived(inbox.value?.items.every(({ kind }) => kind === 'result'));
</script>

<aside aria-label="Fleet">
  <div class="brand row">
    <Sailboat /><strong class="grow">Flotilla</strong>
    <Button
      variant="quiet"
      icon={Search}
      aria-label="Commands"
      aria-keyshortcuts={commands.keysOf('palette')?.aria}
      title="Find a command ({commands.keysOf('palette')?.printed})"
      onclick={() => commands.run('palette')}
    />
  </div>
  <nav class="grow" aria-label="Screens">
    {#each SCREEN_ORDER as screen (screen)}
      {const { title, icon: Icon } = $derived(SCREENS[screen])}
      <a
        class="row"
        href={hrefOf(screen)}
        aria-current={currentRoute().screen === screen ? 'page' : undefined}
        aria-keyshortcuts={commands.keysOf(screen)?.aria}
      >
        <Icon />
        <span class="grow">{title}</span>
        {#if waiting[screen]}
          <span class={['count numeric', { quiet: screen !== 'inbox' || onlyNews }]}>
            {waiting[screen]}<span class="visually-hidden">
              {onlyNews && screen === 'inbox' ? ' to read' : ' need you'}
            </span>
          </span>
        {/if}
      </a>
    {/each}
  </nav>
  <FleetControls />
</aside>

<style>
  aside {
    display: flex;
    flex-direction: column;
    width: clamp(148px, 15vw, 188px);
    padding: 0 8px 12px;
    border-right: 1px solid var(--line);
    background: var(--chrome);
  }
  .brand {
    height: var(--bar);
    padding-left: 8px;
  }
  .brand > :global(svg) {
    color: var(--accent);
    scale: 1.2;
  }
  a {
    height: 30px;
    margin-bottom: 1px;
    padding: 0 8px;
    border-radius: var(--radius);
    color: var(--muted);
    font-weight: 500;
  }
  a:hover {
    background: var(--wash);
  }
  a[aria-current] {
    background: var(--selected);
    color: var(--text);
  }
  .count {
    min-width: 18px;
    padding: 0 5px;
    border-radius: 9px;
    background: var(--accent);
    color: var(--on-accent);
    font-size: 11px;
    line-height: 18px;
    text-align: center;
  }
  .quiet {
    background: var(--selected);
    color: var(--text);
  }
</style>
