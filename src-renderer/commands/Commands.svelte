<script lang="ts">
  import { api } from '../data/api.ts';
  import { currentRoute } from '../data/route.ts';
  import NewSession from '../sessions/start/NewSession.svelte';
  import { commands } from './commands.svelte.ts';
  import { isPressed } from './keys.ts';
  import Options from './Options.svelte';
  import Palette from './Palette.svelte';

  const DIALOGS = { palette: Palette, options: Options, newSession: NewSession };
  type Dialog = keyof typeof DIALOGS;

  let open = $state<Dialog>();
  let lastScreen = currentRoute().screen;

  for (const id of Object.keys(DIALOGS) as Dialog[]) commands.offer(id, () => (open ??= id));
  void commands.running.run(() => commands.follow());
  $effect(() => void api.desktop.offer(commands.available.map(({ id }) => id)));

  /** A link in a dialog may lead to another screen. */
  function onhashchange(): void {
    const { screen } = currentRoute();
    if (screen !== lastScreen) open = undefined;
    lastScreen = screen;
  }

  function onkeydown(event: KeyboardEvent): void {
    const command = commands.all.find(({ keys }) => keys && isPressed(keys, event));
    if (!command) return;
    event.preventDefault();
    // A dialog hides what the page's commands would act on.
    const blocked = (command.inPage ?? command.route) && document.querySelector(':modal');
    if (!event.repeat && !blocked) commands.run(command.id);
  }
</script>

<svelte:window {onkeydown} {onhashchange} />

{#if open}
  {const Shown = $derived(DIALOGS[open])}
  <Shown onclose={() => (open = undefined)} />
{/if}
